// What it means for a URL, and for its host's other URLs, when the gate refuses a permit.
import type { Wait } from '@steadfetch/core';
import { type Ask, type EffectiveLimits, MAX_SLEEP_MS, type Refusal } from '@steadfetch/gate';
import { LEAD_MS, limitsOf, type NotSent, pauseWait, probePosition, rateDetail, windowSize } from '@steadfetch/policy';

/** The ledger ends a wait up to 20 ms early. This much is added to one that must not end before its time. */
export const WAKE_MARGIN_MS = 25;

export const waitFor = (host: string, wait: Wait): NotSent => ({ type: 'wait', host, wait, window: null });

/** The wait for a host's next turn under its rate. Null where that is short enough to spend in a worker. */
export function rateWait(ms: number, { rate }: EffectiveLimits, ask: Ask, crawlDelay: number | null): Wait | null {
  if (rate === undefined || ms <= MAX_SLEEP_MS) return null;
  const detail = rateDetail(rate, limitsOf(ask.settings), crawlDelay);
  return { cause: 'rate', detail, ms, lead: LEAD_MS, whole: true };
}

/** How many of a host's URLs should be jobs. That includes those that the pace controller sends together after a pause. */
export const windowOf = (
  { concurrency, rate, latency, burst = 0 }: EffectiveLimits,
  latencyMs: number | null,
): number =>
  Math.max(Math.min(concurrency, 1 + burst), windowSize({ concurrency, rate: rate ?? null }, latency ?? latencyMs));

export function outcomeOfRefusal(
  refusal: Exclude<Refusal, { cause: 'exit' }>,
  ask: Ask,
  crawlDelay: number | null,
): NotSent {
  const { host, settings } = ask;
  const waiting = (wait: Wait | null): NotSent => ({ type: 'wait', host, wait, window: windowOf(refusal, null) });
  switch (refusal.cause) {
    case 'concurrency':
      return waiting(null);
    case 'rate':
      return waiting(rateWait(refusal.wait, refusal, ask, crawlDelay));
    case 'retry_after': {
      const most = settings.max_hint_seconds;
      if ((refusal.hint ?? 0) <= most || refusal.wait <= MAX_SLEEP_MS) return waiting(pauseWait(refusal.wait));
      const error = `${host} asked for a wait of ${refusal.hint} s, and max_hint_seconds is ${most}`;
      return { type: 'fail_host', host, prefix: '', ending: { reason: 'deadline_exceeded', layer: 'origin', error } };
    }
    case 'breaker_open': {
      const { round, error, down, layer = null, scope: breaker } = refusal;
      const left = down === undefined ? Infinity : settings.breaker.give_up_seconds * 1000 - Math.min(down, ask.ageMs);
      if (left <= 0) return { type: 'host_down', host, breaker, onGiveUp: settings.on_give_up, layer, error };
      return waiting({
        cause: 'breaker_open',
        detail: `it keeps failing (${error}); one probe goes after each breaker.cooldown_seconds`,
        ms: Math.min(refusal.wait, left + WAKE_MARGIN_MS),
        probe: probePosition(round),
        // The page that last worked may itself be gone, so every second probe is an untried URL.
        lastOk: round % 2 === 0,
      });
    }
  }
}
