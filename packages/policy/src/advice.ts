import type { Advice, Settings } from '@steadfetch/core';

/** What one host's attempts came to. */
export interface HostTally {
  host: string;
  requests: number;
  stored: number;
  /** Answers of 403, 407 and 429. */
  forbidden: number;
  refused: number;
  limited: number;
  /** From its first attempt to its last. */
  seconds: number;
  /** From the second attempt on, in order. */
  recovery: { attempt: number; tried: number; recovered: number }[];
}

type Finding = Pick<Advice, 'text' | 'policy'> | null;

/** With none in 30, the true share is under a tenth, at 95% confidence. */
const ENOUGH = 30;
const ENOUGH_FAULTS = 10;

const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;

function futileRetries({ recovery }: HostTally, settings: Settings): Finding {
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

function fruitfulRetries({ recovery }: HostTally, { max_attempts }: Settings): Finding {
  const last = recovery.at(-1);
  if (last?.attempt !== max_attempts || last.tried < ENOUGH) return null;
  if (last.recovered < last.tried / 5 || last.recovered === last.tried) return null;
  return {
    text: `The last attempt allowed still recovered ${last.recovered} of ${last.tried} URLs, so more would probably get some of the rest.`,
    policy: { max_attempts: max_attempts + 2 },
  };
}

function tooFast({ requests, limited, stored, seconds }: HostTally, settings: Settings, scale: number): Finding {
  if (requests < ENOUGH || limited < Math.max(ENOUGH_FAULTS, requests / 20) || stored === 0 || seconds < 1) return null;
  const rate = Number(((0.9 * stored * scale) / seconds).toPrecision(2));
  if (rate >= (settings.max_rate ?? Infinity)) return null;
  return {
    text: `${percent(limited, requests)} of requests got 429. A steady pace just under what the host let through should avoid most of them.`,
    policy: { max_rate: rate },
  };
}

function forbidden({ requests, forbidden }: HostTally, { max_concurrency }: Settings): Finding {
  if (requests < ENOUGH || forbidden < Math.max(ENOUGH_FAULTS, requests / 5)) return null;
  return {
    text: `${percent(forbidden, requests)} of requests got 403. Read the excerpts in the evidence, and check the site's terms and your credentials before you send more.`,
    policy: max_concurrency > 1 && forbidden < requests ? { max_concurrency: Math.floor(max_concurrency / 2) } : null,
  };
}

function refusedCredentials({ refused }: HostTally): Finding {
  if (refused === 0) return null;
  return {
    text: 'A proxy answered 407. Check its credentials and credit with `steadfetch proxy check`.',
    policy: null,
  };
}

function adviceOf(host: string | null, { text, policy }: NonNullable<Finding>): Advice {
  const head = host === null ? ['defaults:'] : ['targets:', `  ${JSON.stringify(host)}:`];
  const lines = Object.entries(policy ?? {}).map(([key, value]) => `${'  '.repeat(head.length)}${key}: ${value}`);
  return { target_host: host, text, policy, yaml: policy && [...head, ...lines].join('\n') };
}

/** What the figures support for one host, which is often nothing. `scale` is the run's size over the sample's. */
export function adviseHost(tally: HostTally, settings: Settings, scale = 1): Advice[] {
  return [refusedCredentials, tooFast, forbidden, futileRetries, fruitfulRetries]
    .flatMap((rule) => rule(tally, settings, scale) ?? [])
    .map((finding) => adviceOf(tally.host, finding));
}

export function adviseSessions(began: number, interrupted: number, settings: Settings): Advice[] {
  if (interrupted < Math.max(ENOUGH_FAULTS, began / 10) || settings.on_session_interrupt === 'restart') return [];
  const text = `${interrupted} of ${began} sessions were interrupted. Check session_ttl_seconds against how long your proxy keeps an exit, and let them begin again.`;
  return [adviceOf(null, { text, policy: { on_session_interrupt: 'restart' } })];
}
