// Reads the headers with which APIs report a quota: how many requests remain, and when the count is reset.
import { type Answer, type Headers, header } from '@steadfetch/core';
import { httpDate, secondsUntil } from './http-date.ts';

/** How many more requests a host will take before its count is reset. */
export interface Quota {
  remaining: number;
  resetMs: number;
}

/** One limit, in the server's own words. */
interface Limit {
  remaining: string | undefined;
  reset: string | undefined;
}

const PREFIXES = ['ratelimit', 'x-ratelimit', 'x-rate-limit'];
const NAMES = PREFIXES.map((prefix) => [`${prefix}-remaining`, `${prefix}-reset`, `${prefix}-reset-after`] as const);
const NUMBER = /^\d+(\.\d+)?$/;
const ISO_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:?\d\d)$/;
/** No limit lasts 30 years, so a number from here on is a Unix time. From a thousand times as much, it is in milliseconds. */
const UNIX_TIME = 1e9;
/** No wait is taken to be longer than a year, so that arithmetic on it stays finite. */
export const LONGEST_SECONDS = 365 * 86_400;

/** The IETF drafts write `limit=100, remaining=50, reset=30`, or for each of several limits `"name";r=50;t=30`. */
function draftLimits(value: string): Limit[] {
  const field = (text: string, names: string): string | undefined =>
    new RegExp(String.raw`(?:^|[;,\s])(?:${names})=([\d.]+)`, 'i').exec(text)?.[1];
  const items = /;\s*[rt]=/.test(value) ? value.split(',') : [value];
  return items.map((item) => ({ remaining: field(item, 'r|remaining'), reset: field(item, 't|reset') }));
}

/** The limits that an answer reports, the one with the fewest requests left first. */
function limitsOf(headers: Headers): Limit[] {
  // An answer from a cache carries the quota of whoever fetched it first.
  if (Number(header(headers, 'age')) > 0) return [];
  const limits = headers.ratelimit === undefined ? [] : draftLimits(String(headers.ratelimit));
  for (const [remaining, reset, resetAfter] of NAMES) {
    const limit = {
      remaining: header(headers, remaining),
      reset: header(headers, resetAfter) ?? header(headers, reset),
    };
    if (limit.remaining !== undefined || limit.reset !== undefined) limits.push(limit);
  }
  return limits.sort((a, b) => (remainingOf(a) ?? Number.MAX_VALUE) - (remainingOf(b) ?? Number.MAX_VALUE));
}

/** Some servers go on counting below zero. */
const remainingOf = ({ remaining = '' }: Limit): number | null =>
  /^-?\d+(\.\d+)?$/.test(remaining.trim()) ? Math.max(0, Math.floor(Number(remaining))) : null;

function secondsOf(reset: string, headers: Headers, wallClockMs: number): number | null {
  const number = NUMBER.test(reset) ? Number(reset) : null;
  if (number !== null && number < UNIX_TIME) return number;
  const written = httpDate(reset) ?? (ISO_TIME.test(reset) ? Date.parse(reset) : Number.NaN);
  const timeMs = number === null ? written : number < UNIX_TIME * 1000 ? number * 1000 : number;
  return Number.isNaN(timeMs) ? null : secondsUntil(timeMs, headers, wallClockMs);
}

/** When the tightest limit is reset. Of several that are equally tight, the last to be reset counts. */
export function resetOf({ headers }: Answer, wallClockMs: number): { seconds: number; text: string } | null {
  const limits = limitsOf(headers);
  const resets = limits.flatMap((limit) => {
    const text = limit.reset?.trim() ?? '';
    const seconds =
      remainingOf(limit) === remainingOf(limits[0] as Limit) ? secondsOf(text, headers, wallClockMs) : null;
    return seconds === null ? [] : [{ seconds: Math.min(seconds, LONGEST_SECONDS), text }];
  });
  return resets.sort((a, b) => b.seconds - a.seconds)[0] ?? null;
}

/** How many requests remain under the tightest limit. Null where the answer does not say. */
export function requestsLeft({ headers }: Answer): number | null {
  const [tightest] = limitsOf(headers);
  return tightest ? remainingOf(tightest) : null;
}

/** Null unless the answer says both how many requests remain and until when. */
export function quotaOf(answer: Answer, wallClockMs: number): Quota | null {
  const remaining = requestsLeft(answer);
  const reset = remaining === null ? null : resetOf(answer, wallClockMs);
  return remaining === null || !reset
    ? null
    : { remaining: Math.min(remaining, 2 ** 31), resetMs: reset.seconds * 1000 };
}
