// Hosts that misbehave as real ones do. Each is a function from a request to its answer, with the time as an argument.

export interface Visit {
  /** Seconds since the entrant started. */
  now: number;
  page: number;
  /** Counts the requests for this page, from 1. */
  nth: number;
  /** The host's requests that are not yet answered, without this one. */
  open: number;
}

export type Answer = { status: number; ms?: number; retryAfter?: number } | 'reset';

export interface Kind {
  name: string;
  hosts: number;
  /** For each host. */
  pages: number;
  /** It serves nothing, not even robots.txt. */
  dead?: true;
  create(): (visit: Visit) => Answer;
}

const page = (ms = 30): Answer => ({ status: 200, ms });

function bucket(rate: number, burst: number, refusal: Answer): (visit: Visit) => Answer {
  let [tokens, at] = [burst, 0];
  return ({ now }) => {
    [tokens, at] = [Math.min(burst, tokens + (now - at) * rate), now];
    if (tokens < 1) return refusal;
    tokens--;
    return page();
  };
}

function fixedWindow(most: number, seconds: number): (visit: Visit) => Answer {
  let [used, end] = [0, 0];
  return ({ now }) => {
    if (now >= end) [used, end] = [0, now + seconds];
    return ++used <= most ? page() : { status: 429, retryAfter: Math.ceil(end - now) };
  };
}

/** Down from its tenth page, whenever a client gets there. */
function outage(seconds: number, answer: (left: number) => Answer): (visit: Visit) => Answer {
  let [served, end] = [0, 0];
  return ({ now }) => {
    if (now < end) return answer(end - now);
    if (++served === 10) end = now + seconds;
    return page();
  };
}

/** One page in four fails once or twice, in one of three ways. */
function flaky({ page: n, nth }: Visit): Answer {
  if (n % 4 !== 0 || nth > (n % 8 === 0 ? 2 : 1)) return page();
  return n % 3 === 0 ? 'reset' : { status: n % 3 === 1 ? 500 : 502, ms: 30 };
}

export const KINDS: Kind[] = [
  { name: 'healthy', hosts: 6, pages: 100, create: () => () => page() },
  { name: 'slow (1.5 s)', hosts: 2, pages: 30, create: () => () => page(1500) },
  { name: 'flaky', hosts: 3, pages: 80, create: () => flaky },
  {
    name: '5 a second, Retry-After',
    hosts: 2,
    pages: 100,
    create: () => bucket(5, 10, { status: 429, retryAfter: 2 }),
  },
  { name: '4 a second, bare 429', hosts: 1, pages: 80, create: () => bucket(4, 4, { status: 429 }) },
  { name: '25 in each 6 s', hosts: 1, pages: 100, create: () => fixedWindow(25, 6) },
  {
    name: '2 at once',
    hosts: 1,
    pages: 100,
    create: () => (visit) => (visit.open < 2 ? page(250) : { status: 429 }),
  },
  { name: 'down 10 s, resets', hosts: 1, pages: 60, create: () => outage(10, () => 'reset') },
  {
    name: 'down 15 s, Retry-After',
    hosts: 1,
    pages: 60,
    create: () => outage(15, (left) => ({ status: 503, retryAfter: Math.ceil(left) })),
  },
  { name: 'dead', hosts: 2, pages: 50, dead: true, create: () => () => 'reset' },
];
