import {
  ACCEPTABLE_PROBLEMS,
  DEFAULT_MAX_DROP,
  type JsonObject,
  type Percentage,
  type Policy,
  type RouteDefinition,
  type Webhook,
} from '@steadfetch/core';
import type { z } from 'zod';
import { zod } from '../libraries.ts';
import { normaliseTarget, targetProblem } from '../patterns/target-names.ts';
import { apiSchema } from './api.ts';
import { archiveSchema } from './archive.ts';
import { choice, flag, headers, list, named, number, optional, section, text, whole } from './fields.ts';
import { identitySchema } from './identity.ts';
import { targetShape, YEAR } from './target.ts';
import { certificatePathProblem } from './tls.ts';
import { endpointProblem, newRouteProblem, proxyProblem, queueProblem, rangeProblem } from './values.ts';

const MAX_TARGETS = 20_000;

function percentage(): z.ZodType<Percentage> {
  const error = 'a percentage from 0 to 100, such as 95 or "95%"';
  const written = zod()
    .string({ error })
    .regex(/^(?:100(?:\.0+)?|\d{1,2}(?:\.\d+)?) ?%$/);
  return zod().union([zod().number({ error }).min(0).max(100), written], { error });
}

function routeSchema(): z.ZodType<RouteDefinition> {
  return section(
    optional({
      proxies: list(text(proxyProblem), '["${PROXY_A}"]')
        .min(1)
        .describe('URLs of http, https or socks5 proxies. They may use `${NAME}`, `{session}` and `{session:N}`.'),
      proxies_file: text().describe('A file with one proxy URL on each line. Each worker reads it.'),
      api: apiSchema().describe('A scraping API that fetches each page.'),
      ca_file: text(certificatePathProblem).describe(
        'A PEM file of extra root certificates to trust: for an https proxy, an API, or a proxy that intercepts TLS.',
      ),
      gateway: flag().describe(
        'Says that each proxy URL is a rotating gateway, where a new connection gets a new address.',
      ),
      requests_per_connection: whole(1, 1e9)
        .nullable()
        .describe(
          'How many requests one connection carries. With null there is no limit, except that a gateway gets 1 outside sessions.',
        ),
      cost_per_gb: number(0, 1e9).describe('The price of a gigabyte, counted at the socket in both directions.'),
      cost_per_request: number(0, 1e9).describe('The price of a request.'),
    }),
  )
    .refine((route) => [route.proxies, route.proxies_file, route.api].filter(Boolean).length === 1, {
      error: 'must have exactly one of proxies, proxies_file and api',
    })
    .refine((route) => !route.api || !(route.gateway || route.requests_per_connection), {
      error: 'is an API, and gateway and requests_per_connection are for proxies; remove them',
    });
}

function buildSchema(): z.ZodType<Policy> {
  const z = zod();
  const target = section(optional(targetShape())).meta({ id: 'target' });
  const webhook = {
    url: text(endpointProblem).describe('The URL to POST to. It may use `${NAME}`.'),
    headers: headers().optional().describe('Headers of that POST. Values may use `${NAME}`.'),
  };
  const queue = text(queueProblem).describe('A BullMQ queue that gets one job for each result, in place of a URL.');
  const deliver = section(optional({ ...webhook, queue })).refine(
    (to): to is Webhook | { queue: string } => (to.queue ? !to.url && !to.headers : Boolean(to.url)),
    { error: 'must have either url (and optionally headers) or queue' },
  );
  return section(
    optional({
      allow_private: z
        .union([flag(), z.array(text(rangeProblem))], {
          error: 'true, false or a list of CIDR ranges, such as [10.0.0.0/8]',
        })
        .describe('Whether private and loopback addresses may be fetched: all of them, or those in these CIDR ranges.'),
      identity: identitySchema().describe(
        '[Who is asking](identity.md): the `User-Agent`, and the key that signs requests.',
      ),
      parsers: list(text(), '[shop]').describe(
        "In the fleet's policy: the only parsers and browser hooks that the HTTP API and the intake queue may name.",
      ),
      routes: named(newRouteProblem, routeSchema()).describe(
        'Proxies and scraping APIs, by name. A target chooses one with `route`.',
      ),
      defaults: target.describe('Settings for every host.'),
      targets: named(targetProblem, target, normaliseTarget, MAX_TARGETS).describe(
        'Settings by host, or by host and path.',
      ),
      budget: section(
        optional({
          requests: whole(0, 1e15).describe('The most attempts.'),
          bytes: whole(0, 1e15).describe('The most bytes, sent and received.'),
          cost: number(0, 1e15).describe("The highest cost, by the routes' prices."),
          seconds: number(0, YEAR).describe('The longest running time.'),
        }),
      ).describe('Limits on what a run may spend. A run that reaches one is blocked, and loses nothing.'),
      require: section(
        optional({
          ok: percentage().describe('The least percentage of the URLs that must succeed. `--fail-under` sets it.'),
          filled: named(undefined, percentage()).describe(
            'For each field, the least percentage of the pages that must have a value. For `items.price`, it is of the items.',
          ),
          max_drop: percentage().describe(
            `Under \`--since\`, the percentage by which the \`ok\` pages, or a field's values, may fall. The default is ${DEFAULT_MAX_DROP}.`,
          ),
          accept: list(choice(...ACCEPTABLE_PROBLEMS), '[sitemap]').describe(
            'The codes of [problems](records.md#problems) that are only warnings, for a site that has a flaw for good.',
          ),
        }),
      ).describe('What a run must be to have no problem.'),
      deliver: deliver.nullable().describe('Where each result is sent, at least once.'),
      notify: section(webhook).nullable().describe('Where the status is sent when a run is done, blocked or stalled.'),
      archive: archiveSchema(),
    }),
  );
}

let schema: z.ZodType<Policy> | undefined;

export function policySchema(): z.ZodType<Policy> {
  schema ??= buildSchema();
  return schema;
}

/** The policy's JSON Schema, for editors and the HTTP API's description. */
export const policyJsonSchema = (): JsonObject =>
  JSON.parse(JSON.stringify({ title: 'steadfetch policy', ...zod().toJSONSchema(policySchema()) }));
