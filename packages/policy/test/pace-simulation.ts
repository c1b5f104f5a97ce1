import { adjustPace, type Incident, type Pace, pauseFloorSeconds } from '../src/pace/index.ts';
import type { Limiter } from './pace-hosts.ts';

export interface Scenario {
  limiter: Limiter;
  /** Retry-After: the true wait rounded up, a constant, or none. */
  hint: 'honest' | number | null;
  /** It refuses with 503, not 429. */
  unavailable?: boolean;
  latency: number;
  /** Each latency is off its mean by up to this share. */
  spread?: number;
  /** A refusal takes this share of the time of a page. */
  refusalCost?: number;
  concurrency?: number;
  maxRate?: number;
  /** Pages that are refused whatever the limiter says. */
  refuses?: (page: number, refusals: number) => boolean;
  pages?: number;
  seconds?: number;
  /** `accepted` and `refused` count from this time on. */
  measureFrom?: number;
  remembered?: Pace | null;
  seed: number;
}

interface Page {
  id: number;
  refusals: number;
  deadline: number;
}

interface Flight {
  page: Page;
  sentAt: number;
  answerAt: number;
  inFlight: number;
  /** The limiter's answer: 0 for an accepted request. */
  wait: number;
}

const ATTEMPTS = 6;
const DEADLINE = 120;
const CATCH_UP = 0.015;
const BACKOFF = { baseSeconds: 1, maxSeconds: 60 };
const BREAKER = { failures: 5, cooldown: 30 };
const ROLL_OVER = 10;
const BETWEEN_RUNS = 86_400;

/** The Park-Miller generator; the first draws are dropped because small seeds give small ones. */
export function seeded(seed: number): () => number {
  let state = seed + 1;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  for (let i = 0; i < 5; i++) next();
  return next;
}

/** One run against one host, through a model of the gate with the default policy. */
export function simulate(scenario: Scenario) {
  const { limiter, latency, spread = 0.2, refusalCost = 1, concurrency = 4, maxRate = null } = scenario;
  const { pages = Infinity, seconds = Infinity, measureFrom = 0 } = scenario;
  const random = seeded(scenario.seed);
  const result = { accepted: 0, refused: 0, outOfAttempts: 0, pastDeadline: 0, breakerOpenings: 0, paused: 0 };
  /** The next to be answered is last. */
  const flights: Flight[] = [];
  const retries: Page[] = [];
  const counters = (at: number) => ({ at, sent: 0, accepted: 0, refused: 0, peak: flights.length });
  let pace = scenario.remembered ?? null;
  let [now, fresh, nextAt, pausedUntil, incidentAt, failures, meanLatency] = [0, 0, 0, 0, -1, 0, 0];
  let sampledAt = pace ? -BETWEEN_RUNS : 0;
  let count = counters(0);
  let older = counters(0);

  function send(): void {
    const page = retries.shift() ?? { id: fresh++, refusals: 0, deadline: now + DEADLINE };
    if (now > page.deadline) {
      result.pastDeadline++;
      return;
    }
    const took = latency * (1 + spread * (2 * random() - 1));
    const wait = scenario.refuses?.(page.id, page.refusals) ? 1 : limiter(now, now + took);
    const answerAt = now + took * (wait ? refusalCost : 1);
    let place = flights.length;
    for (; place > 0 && flights[place - 1].answerAt <= answerAt; place--) flights[place] = flights[place - 1];
    flights[place] = { page, sentAt: now, answerAt, inFlight: 0, wait };
    flights[place].inFlight = flights.length;
    const learnt = pace && count.sent < pace.burst ? null : pace?.rate;
    nextAt =
      Math.max(nextAt, count.sent === 0 ? now : now - CATCH_UP) + 1 / Math.min(learnt ?? Infinity, maxRate ?? Infinity);
    if (count.sent++ === 0) count.at = now;
    count.peak = Math.max(count.peak, flights.length);
  }

  function consult(incident: Incident | null): void {
    const began = older.sent > 0 ? older.at : count.at;
    pace = adjustPace(pace, {
      seconds: now - began,
      idleSeconds: began - sampledAt,
      sent: count.sent + older.sent,
      accepted: count.accepted + older.accepted,
      refused: count.refused + older.refused,
      peak: Math.max(count.peak, older.peak),
      latencySeconds: meanLatency,
      ceiling: { rate: maxRate, concurrency },
      incident,
    });
    [sampledAt, count, older] = [now, counters(now), counters(now)];
  }

  function accept({ sentAt }: Flight): void {
    if (now >= measureFrom) result.accepted++;
    count.accepted++;
    failures = 0;
    meanLatency += (now - sentAt - meanLatency) * (meanLatency ? 0.1 : 1);
    if (count.sent === 0) return;
    if (pace && now - count.at >= 1) consult(null);
    else if (!pace && now - count.at >= ROLL_OVER) [older, count] = [count, counters(now)];
  }

  function pause(length: number): void {
    result.paused += Math.max(0, now + length - Math.max(now, pausedUntil));
    pausedUntil = Math.max(pausedUntil, now + length);
    nextAt = 0;
  }

  function refuse({ page, sentAt, inFlight, wait }: Flight): void {
    if (now >= measureFrom) result.refused++;
    const hintSeconds = scenario.hint === 'honest' ? Math.ceil(wait) : scenario.hint;
    const pauseSeconds = hintSeconds === null ? random() * 2 ** page.refusals : hintSeconds + random();
    if (sentAt > incidentAt) {
      incidentAt = now;
      pause(pauseSeconds);
      consult({ hintSeconds, unavailable: scenario.unavailable, pauseSeconds, inFlight, refusals: page.refusals });
      pause(pauseFloorSeconds(pace, BACKOFF));
      if (++failures >= BREAKER.failures) {
        result.breakerOpenings++;
        pause(BREAKER.cooldown);
      }
    } else {
      count.refused++;
      if (hintSeconds !== null) pause(pauseSeconds);
    }
    if (++page.refusals === ATTEMPTS) result.outOfAttempts++;
    else retries.splice(retries.findLastIndex((other) => other.id < page.id) + 1, 0, page);
  }

  while (now < seconds) {
    const room = flights.length < Math.min(concurrency, pace?.concurrency ?? Infinity);
    const sendAt = room && (retries.length > 0 || fresh < pages) ? Math.max(now, nextAt, pausedUntil) : Infinity;
    const flight = flights.at(-1);
    if (flight && flight.answerAt < sendAt) {
      flights.pop();
      now = flight.answerAt;
      (flight.wait ? refuse : accept)(flight);
    } else if (sendAt < Infinity) {
      now = sendAt;
      send();
    } else break;
  }
  return { ...result, seconds: now, pace };
}
