import { type Allowance, type Ask, PATIENCE_MS, type Refusal } from '@steadfetch/gate';
import { limitsOf, probePosition, rateDetail } from '@steadfetch/policy';
import { giveUp, Halt, type Wait } from './halt.ts';

/** How much before its time a waiting host's next job is made. It spends the rest of the wait in place. */
const LEAD_MS = 120;

export const pauseWait = (ms: number): Wait => ({
  cause: 'retry_after',
  detail: 'the host asked us to slow down; a max_rate below its limit avoids these pauses',
  ms,
  lead: LEAD_MS,
  whole: true,
});

/** The wait for a host's next turn under its rate, where that is too long to spend in a worker. */
export function rateWait(ms: number, { rate }: Allowance, ask: Ask, crawlDelay: number | null): Wait | undefined {
  if (rate === undefined || ms <= PATIENCE_MS) return undefined;
  return {
    cause: 'rate',
    detail: rateDetail(rate, limitsOf(ask.settings), crawlDelay),
    ms,
    lead: LEAD_MS,
    whole: true,
  };
}

/** What a URL does when the gate turns it away for its host's sake. */
export function haltFor(refusal: Exclude<Refusal, { cause: 'exit' }>, ask: Ask, crawlDelay: number | null): Halt {
  const { host, settings } = ask;
  const waiting = (wait?: Wait): Halt => new Halt({ type: 'wait', host, wait, allowance: refusal });
  switch (refusal.cause) {
    case 'concurrency':
      return waiting();
    case 'rate':
      return waiting(rateWait(refusal.wait, refusal, ask, crawlDelay));
    case 'retry_after': {
      const most = settings.max_hint_seconds;
      if ((refusal.hint ?? 0) <= most || refusal.wait <= PATIENCE_MS) return waiting(pauseWait(refusal.wait));
      const error = `${host} asked for a wait of ${refusal.hint} s, and max_hint_seconds is ${most}`;
      return new Halt({
        type: 'abandon',
        host,
        prefix: '',
        ending: { reason: 'deadline_exceeded', layer: 'origin', error },
      });
    }
    case 'breaker_open': {
      const { round, error, down } = refusal;
      const left = down === undefined ? Infinity : settings.breaker.give_up_seconds * 1000 - Math.min(down, ask.ageMs);
      if (left <= 0) return giveUp(host, settings, { layer: refusal.layer ?? null, error }, refusal.scope);
      return waiting({
        cause: 'breaker_open',
        detail: `it keeps failing (${error}); one probe goes after each breaker.cooldown_seconds`,
        // Past the margin by which the ledger wakes a wait early.
        ms: Math.min(refusal.wait, left + 25),
        probe: probePosition(round),
        // The page that worked may itself be gone, so every other probe is an untried URL.
        witness: round % 2 === 0,
      });
    }
  }
}
