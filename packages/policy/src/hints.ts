import type { Answer } from '@steadfetch/core';
import { httpDate, secondsUntil } from './http-date.ts';
import { isQuotaUsedUp, LONGEST_SECONDS, resetOf } from './quota.ts';

/** How long a server asked us to stay away. */
export interface Hint {
  seconds: number;
  /** As it was sent. */
  text: string;
}

const SECONDS = /^\d+(\.\d+)?$/;

function fromBody({ body }: Answer): Hint | null {
  if (!body.includes('retry_after_seconds')) return null;
  try {
    const json = JSON.parse(body.toString());
    const text = String(json.retry_after_seconds ?? json.error?.retry_after_seconds);
    return SECONDS.test(text) ? { seconds: Number(text), text } : null;
  } catch {
    return null;
  }
}

function fromHeader({ headers }: Answer, wallClockMs: number): Hint | null {
  const hints = [headers['retry-after'] ?? []].flat().flatMap((value): Hint[] => {
    const text = value.trim();
    const date = httpDate(text);
    if (date !== null) return [{ seconds: secondsUntil(date, headers, wallClockMs), text }];
    // A proxy on the way may have joined two such headers with a comma.
    const numbers = text.split(/\s*,\s*/);
    return numbers.every((part) => SECONDS.test(part)) ? numbers.map((part) => ({ seconds: Number(part), text })) : [];
  });
  return hints.sort((a, b) => b.seconds - a.seconds)[0] ?? null;
}

/** Many APIs send their reset time with every answer. It is a hint only on a 429, or where no request remains. */
const fromQuota = (answer: Answer, wallClockMs: number): Hint | null =>
  answer.status === 429 || isQuotaUsedUp(answer) ? resetOf(answer, wallClockMs) : null;

/**
 * `retry_after_seconds` in a JSON body, else the longest `Retry-After`, else a rate limit's reset time. Our own clock is
 * used only for an answer that has no `Date`.
 */
export function hintOf(answer: Answer, wallClockMs: number): Hint | null {
  const hint = fromBody(answer) ?? fromHeader(answer, wallClockMs) ?? fromQuota(answer, wallClockMs);
  return hint && { ...hint, seconds: Math.min(hint.seconds, LONGEST_SECONDS) };
}
