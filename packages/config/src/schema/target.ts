import type { Target } from '@steadfetch/core';
import { MOST_BYTES_IN_MEMORY } from '@steadfetch/core';
import type { z } from 'zod';
import { zod } from '../libraries.ts';
import { authSchema } from './auth.ts';
import { browserSchema } from './browser.ts';
import { localeProblem } from './conversions.ts';
import { crawlShape } from './crawl.ts';
import { extractRuleSchema } from './extract.ts';
import { choice, flag, headers, list, named, number, optional, section, text, texts, whole } from './fields.ts';
import { selectorProblem } from './selectors.ts';
import { tlsSchema } from './tls.ts';
import { charsetProblem, routeNameProblem, variableProblem } from './values.ts';

const DAY = 86_400;
export const YEAR = 365 * DAY;
/** A larger body, in base64, would come near the longest string that V8 holds. */
const MAX_ARCHIVED_BYTES = 1e12;

/** The keys of `defaults` and of each target. */
export function targetShape(): { [Key in keyof Required<Target>]: z.ZodType<Required<Target>[Key]> } {
  const z = zod();
  const statuses = (min: number): z.ZodType<number[]> => list(whole(min, 999), '[429, 503]');
  const rotates = '403, 429, a status from 500 to 599, or invalid_content';
  const serverError = z.int({ error: rotates }).min(500).max(599);
  return {
    shared_limits: flag().describe(
      'Makes all the hosts that match this target share one set of limits and pauses. Each keeps its own breaker.',
    ),
    route: text(routeNameProblem)
      .nullable()
      .describe('The name of a route, or `direct`. With null, [a proxy variable](routes.md) applies, if one is set.'),
    mode: choice('rotating', 'sticky').describe(
      "With `sticky`, the host's URLs share one session, and so one proxy and one cookie jar.",
    ),
    session_scope: text().nullable().describe('A label of your own, which is copied into the evidence.'),
    session_ttl_seconds: number(0.001, YEAR).describe('The longest that a session lasts.'),
    session_max_requests: whole(1, 1e9).describe('The most requests in one session.'),
    on_session_interrupt: choice('fail', 'restart').describe(
      'With `restart`, an interrupted session starts again once, unless that would repeat a request such as a POST.',
    ),
    max_concurrency: whole(1, 100_000).describe('The most requests in flight to the host, over all workers and runs.'),
    max_domain_concurrency: whole(1, 100_000).describe(
      'The most requests in flight to all the hosts of one registrable domain. A higher `max_concurrency` raises it.',
    ),
    max_rate: number(0.00001, 1e6)
      .nullable()
      .describe('The most requests a second to the host, over all workers and runs. They are evenly spaced.'),
    paused: flag().describe('Sends nothing to the host. Its URLs wait.'),
    max_age_seconds: number(0, 10 * YEAR).describe(
      'Under `--since`, a page whose copy the site confirmed less than this ago [gets no request](exports.md#skip-pages-that-were-confirmed-lately).',
    ),
    max_attempts: whole(1, 10_000).describe('The most attempts at one URL, counting the first.'),
    deadline_seconds: number(0.001, YEAR).describe('How long a URL is retried, from its first attempt.'),
    base_backoff_seconds: number(0, DAY).describe(
      'The longest wait before the first retry. That ceiling doubles with each retry.',
    ),
    max_backoff_seconds: number(0, DAY).describe(
      'The longest wait before any retry, unless the site asks for a longer one.',
    ),
    jitter: choice('full', 'decorrelated').describe(
      'How the random wait is chosen. `full`: from 0 to the ceiling. `decorrelated`: from the base to three times the last wait.',
    ),
    idempotent: flag().describe(
      'Says that every request is [safe to repeat](pacing.md#requests-that-are-unsafe-to-repeat), as a POST that only reads is.',
    ),
    retry_statuses: statuses(300).describe('Statuses that are retried.'),
    stop_statuses: statuses(300).describe('Statuses that are never retried, and that end a session.'),
    evidence_on: statuses(200).describe(
      "Statuses whose evidence keeps the response's headers and the start of its body.",
    ),
    rotate_on: list(
      z.union([z.literal([403, 429, 'invalid_content']), serverError], { error: rotates }),
      '[403, 530]',
    ).describe(
      "The failures that are retried on another proxy. Add 403, 429 or `invalid_content` only where the site's terms allow it.",
    ),
    max_hint_seconds: number(0, YEAR).describe(
      "The longest Retry-After that is waited for. A longer one fails the host's waiting URLs.",
    ),
    breaker: section(
      optional({
        failures: whole(1, 1e9).describe("Failures in a row that open the host's breaker."),
        cooldown_seconds: number(0.001, DAY).describe('The time between probes while the breaker is open.'),
        give_up_seconds: number(0, YEAR).describe('How long the breaker stays open before `on_give_up` applies.'),
      }),
    ).describe('When to stop sending to a host that is down.'),
    on_give_up: choice('fail', 'block').describe(
      'Whether a host that stays down has its URLs failed, or blocks the run and keeps them pending.',
    ),
    timeouts: section(
      optional({
        connect_seconds: number(0.001, DAY).describe('The time allowed to connect, including the proxy and TLS.'),
        read_seconds: number(0.001, DAY).describe('The longest silence while a response is awaited or read.'),
        total_seconds: number(0.001, DAY).describe(
          'The time allowed for one whole request. Each 100 kB of its body adds a second.',
        ),
      }),
    ).describe('Time limits of one request.'),
    tls: tlsSchema(),
    http2: z
      .literal(['auto', true, false], { error: 'auto, true or false' })
      .describe(
        'With `auto`, HTTP/2 is used only where the host will not speak HTTP/1.1. With true, wherever it is offered.',
      ),
    max_redirects: whole(0, 100).describe('The most redirects that one attempt follows.'),
    max_body_bytes: whole(1, MAX_ARCHIVED_BYTES).describe(
      'The largest body, after decompression. Past 256 MiB it needs an archive.',
    ),
    charset: text(charsetProblem).describe('The encoding of a page that declares none.'),
    locale: text(localeProblem)
      .nullable()
      .describe('How pages write numbers and dates, such as `de-DE`, for [typed rules](extraction.md#typed-values).'),
    robots: choice('obey', 'ignore').describe('Whether robots.txt and its Crawl-delay apply.'),
    headers: headers().describe(
      'Request headers. Values may use `${NAME}`. See [where they go](sign-in.md#where-credentials-go).',
    ),
    query: named(undefined, text(variableProblem, 0)).describe(
      'Parameters that are added to each URL as it is sent, such as an [API key](sign-in.md#an-api-key). Values may use `${NAME}`.',
    ),
    auth: authSchema().nullable().describe('How each worker [signs in](sign-in.md) to the host.'),
    expect: section(
      optional({
        contains: texts().describe('The body must contain each of these texts, in the same letter case.'),
        not_contains: texts().describe('The body must contain none of these texts.'),
        min_bytes: whole(0, MOST_BYTES_IN_MEMORY).describe('The smallest body, after decompression.'),
        content_type: texts().describe(
          'The Content-Type must contain one of these, such as `text/html`, `json` or `image/*`.',
        ),
        selector: texts(selectorProblem).describe('Each of these CSS selectors must match an element.'),
        fields: list(text(), '[price]').describe('Each of these extracted fields must have a value that is not empty.'),
      }),
    ).describe('Checks on a 2xx response. A page that fails one gets the reason `invalid_content`.'),
    extract: named(undefined, extractRuleSchema()).describe(
      "The fields of a result's `data`, each with an [extraction rule](extraction.md).",
    ),
    parser: text()
      .nullable()
      .describe("The name of a [hook](hooks.md) that gives a page's `data`, and may follow URLs."),
    store: choice('body', 'data', 'status').describe(
      'What is stored. `body`: the page and its `data`. `data`: only what was extracted. `status`: only the status, and no body is downloaded.',
    ),
    ...crawlShape(),
    render: z
      .literal([true, false, 'auto'], { error: 'true, false or auto' })
      .describe('Loads pages in a [browser](browser.md). With `auto`, only those that fail `expect` without one.'),
    browser: browserSchema(),
  };
}
