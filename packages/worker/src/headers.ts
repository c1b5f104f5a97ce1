import { isSecretHeader } from '@steadfetch/config';
import { expandHeaders, type Settings, VERSION } from '@steadfetch/core';
import type { Trip } from './trip.ts';

type Headers = Record<string, string>;

const BUILT_IN: Headers = { 'user-agent': `steadfetch/${VERSION}`, accept: '*/*' };
/** These describe the client, and go wherever it goes. */
const HARMLESS = new Set(['user-agent', 'accept', 'accept-language']);

const configured = new WeakMap<Settings, Headers>();

/** A host's headers from the policy, with `${NAME}` expanded. Throws `UnusableError` if a variable is not set. */
function headersOf(trip: Trip, host: string): Headers {
  const { settings } = trip.run.rules.for(host);
  let headers = configured.get(settings);
  if (!headers) {
    headers = { ...BUILT_IN, ...expandHeaders(settings.headers, trip.runtime.env) };
    configured.set(settings, headers);
  }
  return headers;
}

/**
 * The headers for `url` on a way that began at `start`. Another origin gets none of the record's or the first host's,
 * and none from `defaults` but the harmless: only what the policy sets for that host by name, and not after a step
 * down from HTTPS.
 */
export function headersFor(trip: Trip, url: URL, start: URL, own?: Headers): Headers {
  const headers = headersOf(trip, url.host);
  if (url === start || url.origin === start.origin) return { ...headers, ...own };
  const general = headersOf(trip, '');
  const downgraded = start.protocol === 'https:' && url.protocol === 'http:';
  const kept = Object.entries(headers).filter(
    ([name, value]) => HARMLESS.has(name) || (!downgraded && value !== general[name]),
  );
  return Object.fromEntries(kept);
}

export const hasCredentials = (headers: Headers): boolean => Object.keys(headers).some(isSecretHeader);
