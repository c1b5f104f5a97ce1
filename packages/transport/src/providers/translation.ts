// The steps that several providers share in translating a request and its reply.
import type { Headers, Json, JsonObject } from '@steadfetch/core';
import type { Call, Cause, Params } from './provider.ts';

/** These describe one connection or one encoding of the body, so they do not hold across an API. */
const HOP_BY_HOP = /^(host|connection|keep-alive|upgrade|expect|(accept|content|transfer)-encoding|content-length)$/;

export const UTF8_HTML = 'text/html; charset=utf-8';

/** The headers that an API is asked to send to the target. */
export const forwardable = (headers: Record<string, string>): [string, string][] =>
  Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name));

/** The names and values in a Cookie header. */
export const cookiePairs = (cookie = ''): [string, string][] =>
  [...cookie.matchAll(/([^=;\s]+)=([^;]*)/g)].map(([, name = '', value = '']) => [name, value.trim()]);

/** The target's headers, from the names and values that an API reports. */
export function reportedHeaders(pairs: [unknown, unknown][]): Headers {
  const headers = new Map<string, string | string[]>();
  for (const [written, values] of pairs) {
    const name = String(written).toLowerCase();
    if (HOP_BY_HOP.test(name)) continue;
    for (const value of [values].flat().filter((item) => typeof item === 'string')) {
      const earlier = headers.get(name);
      headers.set(name, earlier === undefined ? value : [earlier, value].flat());
    }
  }
  return Object.fromEntries(headers);
}

/** A final HTTP status, from a header or a JSON field. */
export const statusIn = (value: unknown): number | undefined =>
  /^\s*[2-5]\d\d\s*$/.test(String(value)) ? Number(value) : undefined;

/** A URL in a header. Node reads a header's bytes as Latin-1, and servers write URLs in UTF-8. */
export const urlIn = (value: string | undefined): string | undefined =>
  value && Buffer.from(value, 'latin1').toString();

export const isOn = (value: string | undefined): boolean => value?.toLowerCase() === 'true';

export const objectIn = (value: Json | undefined): JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? value : {};

export const objectsIn = (value: Json | undefined): JsonObject[] => (Array.isArray(value) ? value.map(objectIn) : []);

export function parseJson(text: string | Buffer): Json | undefined {
  try {
    return JSON.parse(text.toString());
  } catch {
    return undefined;
  }
}

/** A policy's parameters are text. For a JSON API, `true`, `false`, an object and a list are sent as those. */
export const jsonParams = (params: Params): JsonObject =>
  Object.fromEntries(
    Object.entries(params).map(([name, value]) => [
      name,
      /^(true$|false$|[[{])/.test(value) ? (parseJson(value) ?? value) : value,
    ]),
  );

/** A POST of JSON with Basic authentication. `login` is `user:password`. */
export const jsonCall = (fields: object, login: string): Call => ({
  method: 'POST',
  headers: { authorization: `Basic ${Buffer.from(login).toString('base64')}`, 'content-type': 'application/json' },
  body: JSON.stringify(fields),
});

/** What the four providers' docs agree that a status of their own means. */
export function usualCause(status: number): Cause {
  if (status === 401) return 'key';
  if (status === 402 || status === 403) return 'credit';
  if (status === 429) return 'limit';
  if (status === 408 || status >= 500) return 'no_target';
  return status < 400 || status === 404 || status === 405 ? 'endpoint' : 'invalid';
}
