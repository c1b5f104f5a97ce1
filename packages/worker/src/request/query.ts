// The policy's `query` is added to a request at the last moment, so that nothing but the transport sees its values.
import { type Environment, expand, type Settings, VARIABLE } from '@steadfetch/core';
import { type Given, mayCarry } from '@steadfetch/policy';
import type { Attempt } from './attempt.ts';
import { isCredential } from './headers.ts';
import { echoesOf, restored } from './query-echoes.ts';
import type { QueryParameter } from './round-trip.ts';

const configured = new WeakMap<Settings, QueryParameter[]>();

/** Throws `UnusableError` if a variable is not set. */
export function parameterOf(name: string, template: string, source: Given['source'], env: Environment): QueryParameter {
  // A secret that is mounted as a file often ends in a line break.
  const variables = Object.fromEntries(
    [...template.matchAll(VARIABLE)].map(([written, variable]) => [variable, expand(written, env).trim()]),
  );
  const value = expand(template, variables);
  return { name, value, source, isCredential: isCredential(name, template), ...echoesOf(name, value, variables) };
}

/** The parameters for `url`, in a chain of redirects that began at `start`. A URL's own value wins, unless over a credential. */
export function queryFor(attempt: Attempt, url: URL, start: URL): QueryParameter[] {
  const { rules } = attempt.run;
  const { settings } = rules.for(url.host);
  let query = configured.get(settings);
  if (!query) {
    const ofTarget = rules.setByTarget(url.host, 'query');
    query = Object.entries(settings.query).map(([name, template]) =>
      parameterOf(name, template, ofTarget.includes(name) ? 'target' : 'defaults', attempt.runtime.env),
    );
    configured.set(settings, query);
  }
  return query.filter(
    (one) => mayCarry(one, url, start, attempt) && (one.isCredential || !url.searchParams.has(one.name)),
  );
}

/** The URL and the headers to send. The URL's own parameters keep their order and their spelling. */
export function withQuery(
  url: URL,
  headers: Record<string, string>,
  query: QueryParameter[],
): { url: URL; headers: Record<string, string> } {
  if (query.length === 0) return { url, headers };
  const sent = new URL(restored(url.href, query));
  const isKept = (pair: string): boolean =>
    pair !== '' && !query.some(({ name }) => new URLSearchParams(pair).has(name));
  const added = query.map(({ name, value }) => `${encodeURIComponent(name)}=${encodeURIComponent(value)}`);
  sent.search = [...sent.search.slice(1).split('&').filter(isKept), ...added].join('&');
  return { url: sent, headers: headers.cookie ? { ...headers, cookie: restored(headers.cookie, query) } : headers };
}
