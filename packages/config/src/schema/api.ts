import { PROVIDER_NAMES, type ScrapingApi } from '@steadfetch/core';
import type { z } from 'zod';
import { zod } from '../libraries.ts';
import { headers, named, optional, section, text } from './fields.ts';
import { endpointProblem, headerNameProblem, sessionProblem, variableProblem } from './values.ts';

const PROVIDER_LIST = PROVIDER_NAMES.join(', ');
const CUSTOM_KEYS = ['url_param', 'cost_header', 'status_header'] as const;

/** A policy is stored with its run, so all of a key but Oxylabs' user name must be a variable. */
function keyProblem(key: string): string | undefined {
  const malformed = variableProblem(key);
  if (malformed || /^([^:]*:)?(\$\{\w+\})+$/.test(key)) return malformed;
  return 'holds the key itself, which would be stored; put it in the environment and write "${NAME}" in its place';
}

/** Each problem is a key, and the rest of a sentence about it. */
function problemsOf(api: Partial<Record<keyof ScrapingApi, unknown>>): [string, string][] {
  if (api.provider === undefined) {
    if (api.key !== undefined) return [['provider', `is missing, and key needs it; add one of ${PROVIDER_LIST}`]];
    return api.endpoint ? [] : [['endpoint', `is missing; add it, or a provider (${PROVIDER_LIST}) and its key`]];
  }
  const problems = CUSTOM_KEYS.filter((name) => api[name]).map((name): [string, string] => [
    name,
    `is for an API with no provider, and is known for ${api.provider}; remove it`,
  ]);
  if (api.key === undefined) problems.push(['key', 'is missing; set a variable to the key, and add key: "${NAME}"']);
  return problems;
}

export function apiSchema(): z.ZodType<ScrapingApi> {
  const param = text((value) => variableProblem(value) ?? sessionProblem(value), 0);
  const api = section(
    optional({
      provider: zod()
        .enum(PROVIDER_NAMES, { error: `one of ${PROVIDER_LIST}; for another API, give its endpoint and no provider` })
        .describe('A scraping API that steadfetch knows. It needs only `key`.'),
      key: text(keyProblem).describe("The provider's key, as `${NAME}`. For Oxylabs, it is `user:password`."),
      endpoint: text(endpointProblem).describe("The API's URL. It may use `${NAME}`. A provider has a default."),
      url_param: text().describe("The query parameter that takes the page's URL. The default is `url`."),
      params: named(undefined, param).describe("The API's own parameters. Values may use `${NAME}` and `{session}`."),
      headers: headers().describe('Headers for the API. Values may use `${NAME}`.'),
      cost_header: text(headerNameProblem).describe('The response header that holds what the request cost.'),
      status_header: text(headerNameProblem).describe("The response header that holds the target's own status."),
    }),
  ).superRefine((value, context) => {
    for (const [key, message] of problemsOf(value)) context.addIssue({ code: 'custom', path: [key], message });
  });
  // The refinement leaves only the two forms of the union.
  return api as z.ZodType<ScrapingApi>;
}
