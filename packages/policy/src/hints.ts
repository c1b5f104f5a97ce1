import type { Answer } from '@steadfetch/core';
import { httpDate, secondsUntil } from './http-date.ts';
import { LONGEST_SECONDS, requestsLeft, resetOf } from './quota.ts';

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

/**
 * Many APIs send their reset time with every answer. It is a hint only where no request remains, or on a 429 that gives
 * no count. A 429 with requests left is about another limit, such as GitHub's secondary one.
 */
function fromQuota(answer: Answer, wallClockMs: number): Hint | null {
  const left = requestsLeft(answer);
  return left === 0 || (left === null && answer.status === 429) ? resetOf(answer, wallClockMs) : null;
}

/**
 * `retry_after_seconds` in a JSON body, else the longest `Retry-After`, else a rate limit's reset time. Our own clock is
 * used only for an answer that has no `Date`.
 */
export function hintOf(answer: Answer, wallClockMs: number): Hint | null {
  const hint = fromBody(answer) ?? fromHeader(answer, wallClockMs) ?? fromQuota(answer, wallClockMs);
  return hint && { ...hint, seconds: Math.min(hint.seconds, LONGEST_SECONDS) };
}

const RATE_LIMIT = /\brate[ _-]?limit/i;
const RATE_LIMIT_MET = /\brate[ _-]?limit(ed\b|[ _-]?(exceeded|reached))|\b(exceeded|triggered) [\w ]{0,30}rate limit/i;

/**
 * Whether a 403 is about a rate limit, and not about the page. Beside a quota, any mention of one counts. Elsewhere the
 * body must say that the limit was met, since a firewall's page may only list rate limits among its possible causes.
 */
export function reportsRateLimit(answer: Answer): boolean {
  const left = requestsLeft(answer);
  const words = answer.body.toString('latin1').replace(/https?:\S+/g, '');
  return left === 0 || (left === null ? RATE_LIMIT_MET : RATE_LIMIT).test(words);
}
