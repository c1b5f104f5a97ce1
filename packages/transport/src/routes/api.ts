import {
  type Environment,
  expand,
  expandAll,
  type ProviderApi,
  type ScrapingApi,
  UnusableError,
  VARIABLE,
} from '@steadfetch/core';
import { customProvider } from '../providers/custom.ts';
import { PROVIDERS } from '../providers/index.ts';
import type { Params, Provider } from '../providers/provider.ts';
import { basicToken, unescaped } from './proxy-address.ts';

/** A scraping API with its variables expanded. `{session}` is still to be filled. */
export interface Api {
  provider: Provider;
  endpoint: URL;
  /** Empty for a custom API, which has its key among its parameters or headers. */
  key: string;
  params: Params;
  headers: Record<string, string>;
  secrets: string[];
}

const SECRET_NAME = /key|token|secret|auth|pass/i;

function endpointOf(route: string, written: string): URL {
  if (/^\s*https?:\/\//i.test(written) && URL.canParse(written)) return new URL(written);
  throw new UnusableError(`the endpoint of the route ${route} is not an http or https URL; correct api.endpoint`);
}

/** A secret that is mounted from a file often ends in a newline, which is dropped. */
function oneLine(value: string, what: string): string {
  if (!/[^\t -~\u0080-\uffff]/.test(value.trim())) return value.trim();
  throw new UnusableError(`${what} holds a control character; remove it`);
}

function keyOf(route: string, { provider, key }: ProviderApi, env: Environment): string {
  const value = oneLine(expand(key, env), `the key of the route ${route}`);
  if (provider !== 'oxylabs' || value.includes(':')) return value;
  throw new UnusableError(`the key of the route ${route} has no password; write an Oxylabs key as user:password`);
}

/** Throws `UnusableError` if this process lacks a variable, or one holds what cannot be sent. */
export function openApi(route: string, definition: ScrapingApi, env: Environment): Api {
  const [provider, written, key] = definition.provider
    ? [
        PROVIDERS[definition.provider],
        definition.endpoint ?? PROVIDERS[definition.provider].endpoint,
        keyOf(route, definition, env),
      ]
    : [customProvider(definition), definition.endpoint, ''];
  const endpoint = endpointOf(route, expand(written, env));
  const params = expandAll(definition.params ?? {}, env);
  const headers = Object.entries(expandAll(definition.headers ?? {}, env)).map(([name, value]): [string, string] => [
    name.toLowerCase(),
    oneLine(value, `the header ${name} of the route ${route}`),
  ]);

  const [user, password] = [unescaped(endpoint.username), unescaped(endpoint.password)];
  const named = [...endpoint.searchParams, ...Object.entries(params), ...headers];
  const [keyUser = '', ...rest] = key.split(':');
  const keyPassword = rest.join(':');
  const secrets = [
    ...Array.from(JSON.stringify(definition).matchAll(VARIABLE), ([, name = '']) => env[name]?.trim() ?? ''),
    ...named.filter(([name]) => SECRET_NAME.test(name)).map(([, value]) => value),
    ...(user || password ? [user, password, basicToken(user, password)] : []),
    ...(key ? [key, keyPassword, basicToken(keyUser, keyPassword)] : []),
  ];
  return { provider, endpoint, key, params, headers: Object.fromEntries(headers), secrets };
}
