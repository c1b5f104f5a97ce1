/** A host's answers to the requests that were sent in one second. `at` is in seconds since 1970. */
export interface Second {
  at: number;
  accepted: number;
  refused: number;
}

const SHORTEST_SPAN = 5;
/** Refusals at a pace below this share of the best one are not caused by the pace. */
const NEAR_BEST = 0.8;

/** The median time from a refusal to the next second in which a request was accepted. */
function recoverySeconds(seconds: Second[]): number {
  const waits: number[] = [];
  let refusedAt: number | null = null;
  for (const { at, accepted, refused } of seconds) {
    if (refusedAt !== null && accepted > 0) {
      waits.push(at - refusedAt);
      refusedAt = null;
    }
    if (refused > 0) refusedAt ??= at;
  }
  return waits.sort((a, b) => a - b)[waits.length >> 1] ?? 0;
}

/** Whether the host refused requests near its best pace over any busy span of `length` seconds. */
function isLimitedByPace(seconds: Second[], length: number): boolean {
  let [best, bestAtLimit] = [0, 0];
  for (let start = 1; start + length <= seconds.length; start++) {
    const last = seconds[start + length - 1] as Second;
    if (last.at - (seconds[start - 1] as Second).at !== length) continue;
    const span = seconds.slice(start, start + length);
    const rate = span.reduce((sum, second) => sum + second.accepted, 0) / length;
    best = Math.max(best, rate);
    if (span.some((second) => second.refused > 0)) bestAtLimit = Math.max(bestAtLimit, rate);
  }
  return bestAtLimit > 0 && bestAtLimit >= NEAR_BEST * best;
}

/**
 * The best mean from the first refusal of a busy stretch to a later one. A refusal shows that the host's allowance is
 * spent, so no saved-up burst is in this mean. The first refusal's second counts as time, as the allowance grows in it.
 */
function sustainedRate(seconds: Second[], length: number): number {
  let [best, accepted, previous] = [0, 0, -Infinity];
  let since: number | null = null;
  for (const second of seconds) {
    if (second.at !== previous + 1) [since, accepted] = [null, 0];
    previous = second.at;
    if (since !== null) accepted += second.accepted;
    if (second.refused === 0) continue;
    since ??= second.at;
    if (second.at - since >= length) best = Math.max(best, accepted / (second.at - since + 1));
  }
  return best;
}

/**
 * The requests a second that a host kept up while it was kept busy up to its limit. It is null if that never
 * happened, because an average over our own pauses says nothing of the host. `seconds` are in order.
 */
export function acceptedRate(seconds: Second[]): number | null {
  // A limit such as 600 a minute allows a fast burst, so a span must outlast the time that the host takes to recover.
  const length = Math.max(SHORTEST_SPAN, 2 * recoverySeconds(seconds));
  return isLimitedByPace(seconds, length) ? sustainedRate(seconds, length) || null : null;
}
