import { isSecretHeader } from '@steadfetch/config';
import { expandHeaders, type Settings, userAgentOf, VARIABLE } from '@steadfetch/core';
import { type Given, mayCarry } from '@steadfetch/policy';
import type { Attempt } from './attempt.ts';

type Headers = Record<string, string>;
type Header = Given & { name: string; value: string };

const BUILT_IN: Headers = { 'user-agent': userAgentOf(), accept: '*/*' };
/** These describe the client, and go wherever it goes. */
const HARMLESS = new Set(['user-agent', 'accept', 'accept-language']);

const configured = new WeakMap<Settings, Header[]>();

/** A header or a parameter is taken for a credential if its name suggests one, or its value has a variable. */
export const isCredential = (name: string, template: string): boolean =>
  isSecretHeader(name) || template.search(VARIABLE) >= 0;

/** A host's headers from the policy, with `${NAME}` expanded. Throws `UnusableError` if a variable is not set. */
function headersOf({ run: { rules }, runtime }: Attempt, host: string): Header[] {
  const { settings } = rules.for(host);
  let headers = configured.get(settings);
  if (!headers) {
    const values = expandHeaders(settings.headers, runtime.env);
    const ofTarget = rules.setByTarget(host, 'headers');
    headers = Object.entries(settings.headers).map(([written, template]) => {
      const name = written.toLowerCase();
      const source = ofTarget.includes(name) ? 'target' : 'defaults';
      return { name, value: values[name] as string, source, isCredential: isCredential(name, template) };
    });
    configured.set(settings, headers);
  }
  return headers;
}

/** The headers for `url`, in a chain of redirects that began at `start` with the record's `own` headers. */
export function headersFor(attempt: Attempt, url: URL, start: URL, own: Headers = {}): Headers {
  const headers = { ...BUILT_IN };
  for (const header of headersOf(attempt, url.host))
    if (HARMLESS.has(header.name) || mayCarry(header, url, start, attempt)) headers[header.name] = header.value;
  for (const [name, value] of Object.entries(own))
    if (mayCarry({ source: 'record', isCredential: isSecretHeader(name) }, url, start, attempt)) headers[name] = value;
  return headers;
}
