import { isSecretHeader } from '@steadfetch/config';
import { expandHeaders, type Settings, VARIABLE, VERSION } from '@steadfetch/core';
import type { Caller } from './context.ts';

type Headers = Record<string, string>;

const BUILT_IN: Headers = { 'user-agent': `steadfetch/${VERSION}`, accept: '*/*' };
/** These describe the client, and go wherever it goes. */
const HARMLESS = new Set(['user-agent', 'accept', 'accept-language']);

const configured = new WeakMap<Settings, Headers>();

/** A host's headers from the policy, with `${NAME}` expanded. Throws `UnusableError` if a variable is not set. */
function headersOf(caller: Caller, host: string): Headers {
  const { settings } = caller.run.rules.for(host);
  let headers = configured.get(settings);
  if (!headers) {
    headers = { ...BUILT_IN, ...expandHeaders(settings.headers, caller.runtime.env) };
    configured.set(settings, headers);
  }
  return headers;
}

/** For a host that is no input's. A header is taken for a credential if its name suggests one, or it has a variable. */
function withoutDefaultCredentials(caller: Caller, host: string): Headers {
  const { rules } = caller.run;
  const credentials = Object.entries(rules.for(host).settings.headers)
    .filter(([name, value]) => isSecretHeader(name) || value.search(VARIABLE) >= 0)
    .map(([name]) => name.toLowerCase())
    .filter((name) => !HARMLESS.has(name) && !rules.setByTarget(host, 'headers').includes(name));
  return Object.fromEntries(Object.entries(headersOf(caller, host)).filter(([name]) => !credentials.includes(name)));
}

/**
 * The headers for `url`, in a chain of redirects that began at `start` with the record's `own` headers. Another origin
 * gets only the harmless ones and those that the policy sets for that very host. After a redirect from HTTPS to HTTP it
 * gets only the harmless ones.
 */
export function headersFor(caller: Caller, url: URL, start: URL, own?: Headers): Headers {
  const headers = headersOf(caller, url.host);
  if (url === start || url.origin === start.origin)
    return { ...(url.host === caller.inputHost ? headers : withoutDefaultCredentials(caller, url.host)), ...own };
  const general = headersOf(caller, '');
  const downgraded = start.protocol === 'https:' && url.protocol === 'http:';
  const kept = Object.entries(headers).filter(
    ([name, value]) => HARMLESS.has(name) || (!downgraded && value !== general[name]),
  );
  return Object.fromEntries(kept);
}

export const hasCredentials = (headers: Headers): boolean => Object.keys(headers).some(isSecretHeader);
