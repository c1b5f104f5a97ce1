import type { Target } from '@steadfetch/core';
import type { z } from 'zod';
import { authSchema } from './auth-schema.ts';
import { crawlShape } from './crawl-schema.ts';
import { extractRuleSchema } from './extract-schema.ts';
import { choice, flag, headers, list, named, number, optional, section, text, texts, whole } from './fields.ts';
import { zod } from './libraries.ts';
import { selectorProblem } from './selectors.ts';
import { tlsSchema } from './tls-schema.ts';
import { charsetProblem, routeNameProblem } from './values.ts';

const DAY = 86_400;
export const YEAR = 365 * DAY;
/** A larger body, in base64, would come near the longest string that V8 holds. */
const MAX_BODY_BYTES = 256 * 1024 * 1024;

/** The keys of `defaults` and of each target. */
export function targetShape(): { [Key in keyof Required<Target>]: z.ZodType<Required<Target>[Key]> } {
  const z = zod();
  const statuses = (min: number): z.ZodType<number[]> => list(whole(min, 999), '[429, 503]');
  const rotates = '403, 429, a status from 500 to 599, or invalid_content';
  const serverError = z.int({ error: rotates }).min(500).max(599);
  return {
    shared_limits: flag().describe(
      'All hosts that match count as one, for limits and pauses. Each keeps its own breaker.',
    ),
    route: text(routeNameProblem)
      .nullable()
      .describe(
        'The name of a route, or `direct`. With null: `PROXY_URL` (`STICKY_PROXY_URL` in a session) if it is set at enqueue, else direct.',
      ),
    mode: choice('rotating', 'sticky').describe(
      'With `sticky`, records that name no session share one for each run and host, which is renewed at its bounds.',
    ),
    session_scope: text().nullable().describe('A label that evidence carries.'),
    session_ttl_seconds: number(0.001, YEAR).describe('The longest that a session lasts.'),
    session_max_requests: whole(1, 1e9).describe('The most requests in one session.'),
    on_session_interrupt: choice('fail', 'restart').describe(
      'With `restart`, an interrupted session starts over once, on a new exit with no cookies, unless that would repeat an unsafe request.',
    ),
    max_concurrency: whole(1, 100_000).describe('Requests in flight to the host, over all workers and runs.'),
    max_rate: number(0.00001, 1e6)
      .nullable()
      .describe('Requests a second to the host, evenly spaced, over all workers and runs.'),
    paused: flag().describe('Sends nothing to the host. Its URLs wait.'),
    max_attempts: whole(1, 10_000).describe('Attempts at one URL, counting the first.'),
    deadline_seconds: number(0.001, YEAR).describe('How long a URL is retried, from its first attempt.'),
    base_backoff_seconds: number(0, DAY).describe(
      'The scale of the first wait before a retry. It grows with each retry.',
    ),
    max_backoff_seconds: number(0, DAY).describe(
      "The longest wait before a retry, unless the host's own hint is longer.",
    ),
    jitter: choice('full', 'decorrelated').describe(
      'How a wait is drawn: from 0 to a ceiling that doubles, or from the base to three times the last wait.',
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
      "What is tried again on another exit. Add 403, 429 or `invalid_content` only where the target's terms allow it.",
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
    on_give_up: choice('fail', 'block').describe("Fail a dead host's URLs, or block the run and keep them."),
    timeouts: section(
      optional({
        connect_seconds: number(0.001, DAY).describe('To connect, including the proxy and TLS.'),
        read_seconds: number(0.001, DAY).describe('The longest silence while a response is awaited or read.'),
        total_seconds: number(0.001, DAY).describe('For one whole request.'),
      }),
    ).describe('Time limits of one request.'),
    tls: tlsSchema(),
    http2: z
      .literal(['auto', true, false], { error: 'auto, true or false' })
      .describe(
        'With `auto`, HTTP/2 is used only where the host will not speak HTTP/1.1. With true, wherever it is offered.',
      ),
    max_redirects: whole(0, 100).describe('Redirects that one attempt follows.'),
    max_body_bytes: whole(1, MAX_BODY_BYTES).describe('The largest body, after decompression.'),
    charset: text(charsetProblem).describe('The encoding of a page that declares none.'),
    robots: choice('obey', 'ignore').describe('Whether robots.txt and its Crawl-delay apply.'),
    headers: headers().describe(
      'Request headers. Values may use `${NAME}`. They do not follow a redirect to another origin.',
    ),
    auth: authSchema().nullable().describe('How each worker signs in to the host.'),
    expect: section(
      optional({
        contains: texts().describe('The body holds each of these, in the same letter case.'),
        not_contains: texts().describe('The body holds none of these.'),
        min_bytes: whole(0, MAX_BODY_BYTES).describe('The smallest body, after decompression.'),
        content_type: texts().describe(
          'The Content-Type holds one of these, such as `text/html`, `json` or `image/*`.',
        ),
        selector: texts(selectorProblem).describe('Each of these CSS selectors matches an element.'),
        fields: list(text(), '[price]').describe('Each of these extracted fields is there, and not empty.'),
      }),
    ).describe('What a 2xx must satisfy to be a success.'),
    extract: named(undefined, extractRuleSchema()).describe(
      "The fields of a result's `data`, each with an [extraction rule](extraction.md).",
    ),
    parser: text()
      .nullable()
      .describe("The name of a [hook](hooks.md) that gives a page's `data`, and may follow URLs."),
    store: choice('body', 'data', 'status').describe(
      'Keep the body, only what was extracted, or only the status (no body is downloaded).',
    ),
    ...crawlShape(),
    render: flag().describe('Loads pages in a browser, without images, media or fonts.'),
  };
}
