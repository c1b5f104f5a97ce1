import type { Advice, Settings, Target } from '@steadfetch/core';
import { acceptedRate, type Second } from './accepted-rate.ts';

export type { Second };

/** What one host's attempts came to. */
export interface HostTotals {
  host: string;
  requests: number;
  /** Answers of 403 and 429. */
  forbidden: number;
  limited: number;
  /** From the second attempt on, in order. */
  recovery: { attempt: number; tried: number; recovered: number }[];
}

type Finding = Pick<Advice, 'text' | 'policy'> | null;

/** With none in 30, the true share is under a tenth, at 95% confidence. */
const ENOUGH = 30;
const ENOUGH_FAULTS = 10;

const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;

function futileRetries({ recovery }: HostTotals, settings: Settings): Finding {
  const last = recovery.findLast((row) => row.recovered > 0)?.attempt ?? 1;
  const later = recovery.filter((row) => row.attempt > last);
  const urls = later[0]?.tried ?? 0;
  if (urls < ENOUGH || last >= settings.max_attempts) return null;
  const wasted = later.reduce((sum, row) => sum + row.tried, 0);
  return {
    text: `None of the ${urls} URLs that went past attempt ${last} recovered. Stopping there would have saved ${wasted} requests.`,
    policy: { max_attempts: last },
  };
}

function fruitfulRetries({ recovery }: HostTotals, { max_attempts }: Settings): Finding {
  const last = recovery.at(-1);
  if (last?.attempt !== max_attempts || last.tried < ENOUGH) return null;
  if (last.recovered < last.tried / 5 || last.recovered === last.tried) return null;
  return {
    text: `The last attempt allowed still recovered ${last.recovered} of ${last.tried} URLs, so more would probably get some of the rest.`,
    policy: { max_attempts: max_attempts + 2 },
  };
}

/** Whether the host answered 429 often enough for `adviseHost` to want its answers second by second. */
export const isOftenLimited = ({ requests, limited }: HostTotals): boolean =>
  requests >= ENOUGH && limited >= Math.max(ENOUGH_FAULTS, requests / 20);

function tooFast(totals: HostTotals, settings: Settings, seconds: Second[]): Finding {
  const accepted = isOftenLimited(totals) ? acceptedRate(seconds) : null;
  if (accepted === null) return null;
  const rate = Number((0.9 * accepted).toPrecision(2));
  if (rate >= (settings.max_rate ?? Infinity)) return null;
  return {
    text: `${percent(totals.limited, totals.requests)} of requests got 429. While it was kept busy the host accepted ${Number(accepted.toPrecision(2))} a second, so a steady pace just under that should avoid most of them.`,
    policy: { max_rate: rate },
  };
}

/** No figure ties a 403 to a limit, so no key is advised. A lower limit would be advised again after each change. */
function forbidden({ requests, forbidden }: HostTotals): Finding {
  if (requests < ENOUGH || forbidden < Math.max(ENOUGH_FAULTS, requests / 5)) return null;
  return {
    text: `${percent(forbidden, requests)} of requests got 403. Read the excerpts in the evidence, and check the site's terms and your credentials before you send more.`,
    policy: null,
  };
}

/** One finding's keys, as lines of a policy file. */
function linesOf(host: string | null, keys: Target): string {
  const head = host === null ? ['defaults:'] : ['targets:', `  ${JSON.stringify(host)}:`];
  const indent = '  '.repeat(head.length);
  return [...head, ...Object.entries(keys).map(([key, value]) => `${indent}${key}: ${value}`)].join('\n');
}

const adviceOf = (target_host: string | null, { text, policy }: NonNullable<Finding>): Advice => ({
  target_host,
  text,
  policy,
  yaml: policy && linesOf(target_host, policy),
});

/** What the figures support for one host, which is often nothing. */
export function adviseHost(totals: HostTotals, settings: Settings, seconds: Second[] = []): Advice[] {
  return [tooFast, forbidden, futileRetries, fruitfulRetries]
    .flatMap((rule) => rule(totals, settings, seconds) ?? [])
    .map((finding) => adviceOf(totals.host, finding));
}

/** For a route that cannot be used now. A past 407 gives no advice, since its cause may have been mended. */
export const adviseRoute = (route: string, problem: string): Advice =>
  adviceOf(null, {
    text: `The route ${route} has a fault: ${problem}. Check it with \`steadfetch proxy check\`.`,
    policy: null,
  });

export function adviseSessions(began: number, interrupted: number, settings: Settings): Advice[] {
  if (interrupted < Math.max(ENOUGH_FAULTS, began / 10) || settings.on_session_interrupt === 'restart') return [];
  const text = `${interrupted} of ${began} sessions were interrupted. Check session_ttl_seconds against how long your proxy keeps an exit, and let them begin again.`;
  return [adviceOf(null, { text, policy: { on_session_interrupt: 'restart' } })];
}
