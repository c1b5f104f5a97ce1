import {
  type Answer,
  type Environment,
  expand,
  expandAll,
  type FailureKind,
  failure,
  type Headers,
  header,
  type Outcome,
  type ScrapingApi,
  UnusableError,
  VARIABLE,
} from '@steadfetch/core';
import { basicToken, unescaped } from './proxy-address.ts';

/** A scraping API with its variables expanded. */
export interface Api {
  /** With its fixed parameters. */
  endpoint: URL;
  urlParam: string;
  headers: Record<string, string>;
  costHeader?: string;
  statusHeader?: string;
  secrets: string[];
}

const SECRET_NAME = /key|token|secret|auth|pass/i;

export function openApi(route: string, definition: ScrapingApi, env: Environment): Api {
  const written = expand(definition.endpoint, env);
  if (!/^\s*https?:\/\//i.test(written) || !URL.canParse(written)) {
    throw new UnusableError(`the endpoint of the route ${route} is not an http or https URL; correct api.endpoint`);
  }
  const endpoint = new URL(written);
  const params = Object.entries(expandAll(definition.params ?? {}, env));
  for (const [name, value] of params) endpoint.searchParams.set(name, value);

  const headers = Object.entries(expandAll(definition.headers ?? {}, env)).map(([name, value]): [string, string] => {
    // A secret that is mounted from a file often ends in a newline.
    if (!/[^\t -~\u0080-\uffff]/.test(value.trim())) return [name.toLowerCase(), value.trim()];
    throw new UnusableError(`the header ${name} of the route ${route} holds a control character; remove it`);
  });
  const [user, password] = [unescaped(endpoint.username), unescaped(endpoint.password)];
  const secrets = [
    ...Array.from(JSON.stringify(definition).matchAll(VARIABLE), ([, name = '']) => env[name]?.trim() ?? ''),
    ...[...endpoint.searchParams, ...headers].filter(([name]) => SECRET_NAME.test(name)).map(([, value]) => value),
    ...(user || password ? [user, password, basicToken(user, password)] : []),
  ];
  return {
    endpoint,
    urlParam: definition.url_param ?? 'url',
    headers: Object.fromEntries(headers),
    costHeader: definition.cost_header?.toLowerCase(),
    statusHeader: definition.status_header?.toLowerCase(),
    secrets,
  };
}

/** The URL that asks the API for `target`. */
export function apiUrl(api: Api, target: URL): URL {
  const url = new URL(api.endpoint);
  url.searchParams.set(api.urlParam, target.href);
  return url;
}

/** The target's own status, where the API reports it. */
export function targetStatus(api: Api, headers: Headers): number | undefined {
  const value = api.statusHeader && header(headers, api.statusHeader)?.trim();
  return value && /^[2-5]\d\d$/.test(value) ? Number(value) : undefined;
}

/** What the API says that this request cost. */
export function statedCost(api: Api, headers: Headers): number | undefined {
  const cost = Number.parseFloat((api.costHeader && header(headers, api.costHeader)) ?? '');
  return Number.isFinite(cost) && cost >= 0 ? cost : undefined;
}

/** Tells the API's own refusals from the target's answers. */
export function judgeApiAnswer(api: Api, name: string, reply: Answer): Outcome {
  if (targetStatus(api, reply.headers) !== undefined) return reply;
  const own = (kind: FailureKind, meaning: string, sent = false): Outcome => ({
    ...failure(kind, `${name} answered ${reply.status}: ${meaning}`, sent),
    reply,
  });
  if (reply.status === 401) return own('proxy_auth', 'check its key');
  if (reply.status === 402) return own('proxy_auth', "check the account's credit");
  if (reply.status === 429) return own('route_limited', "the account's limit is reached");
  if (reply.status >= 500 && api.statusHeader) return own('proxy_no_target', 'it has no answer from the target', true);
  return reply;
}
