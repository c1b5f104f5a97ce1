import type { Auth, Policy, RouteDefinition, Target, Webhook } from '@steadfetch/core';
import { VARIABLE } from '@steadfetch/core';
import { hasVariable } from '../schema/values.ts';

const HIDDEN = '[redacted]';
const SECRET = /auth|cookie|token|secret|key|pass|pwd|session|signature|credential|bearer|csrf|xsrf|jwt|^sig$/i;
const NOT_SECRET = /^((www|proxy)-authenticate|idempotency-key|surrogate-key|keywords?|authority|author)$/i;

/** Whether a header, or a query parameter, of this name is likely to hold a credential. */
export const isSecretHeader = (name: string): boolean => SECRET.test(name) && !NOT_SECRET.test(name);

/** A parameter of a URL, also in HTML or JSON, or within another URL's parameter. */
const PARAMETER = /(?<=[?&;#]|\\u0026|%3F|%26)((?:[\w.[\]-]|%5[BD]){1,100})(=|%3D)/gi;
const VALUE = /[^\s&#"'<>\\]*/y;

/** A text, in whose URLs the value of each parameter that is named like a credential is hidden. */
export function hideCredentials(text: string): string {
  let [shown, from] = ['', 0];
  for (const { 0: written, 1: name = '', index } of text.matchAll(PARAMETER)) {
    if (index < from || !isSecretHeader(name)) continue;
    const start = index + written.length;
    VALUE.lastIndex = start;
    const value = VALUE.exec(text)?.[0] ?? '';
    shown += text.slice(from, start) + hide(value);
    from = start + value.length;
  }
  return shown + text.slice(from);
}

/** `Bearer ${TOKEN}` and `id=${ID}` are shown; any other literal text is not. */
function hide(value: string): string {
  if (!hasVariable(value)) return value && HIDDEN;
  const literal = value.replace(/^[a-z]{1,12} (?=\$\{)|(?<![\w-])[\w-]+=(?=\$\{)/gi, '').replace(VARIABLE, '');
  return /^[\s;:,]*$/.test(literal) ? value : [HIDDEN, ...(value.match(VARIABLE) ?? [])].join(' ');
}

const mapValues = <Value>(
  values: Record<string, Value>,
  change: (value: Value, name: string) => Value,
): Record<string, Value> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value, name)]));

export const redactValue = (value: string, name: string): string => (isSecretHeader(name) ? hide(value) : value);

/** A key may stand as a user name with no password, as a long path segment (chat webhooks), or in the query. */
const redactUrl = (url: string): string =>
  url
    .replace(/(?<=\/\/)([^/:@]+)(?=:?@)/, (user) => (user.includes('{') ? user : HIDDEN))
    .replace(/(?<=[^/]\/)[\w:-]{24,}(?=[/?]|$)/g, HIDDEN)
    .replace(/(?<=[?&])([^=&?]+)=([^&]*)/g, (_, name: string, value: string) => `${name}=${redactValue(value, name)}`);

const redactHeaders = <Holder extends { headers?: Record<string, string> }>(holder: Holder): Holder =>
  holder.headers ? { ...holder, headers: mapValues(holder.headers, redactValue) } : holder;

/** Any field of a sign-in may be a secret, whatever its name. */
export function redactAuth(auth: Auth): Auth {
  if ('form' in auth) return { form: { url: redactUrl(auth.form.url), fields: mapValues(auth.form.fields, hide) } };
  if ('hook' in auth) return auth;
  const { token_url, params } = auth.oauth2;
  return {
    oauth2: { ...auth.oauth2, token_url: redactUrl(token_url), ...(params && { params: mapValues(params, hide) }) },
  };
}

const redactTarget = (target: Target): Target => ({
  ...redactHeaders(target),
  ...(target.query && { query: mapValues(target.query, redactValue) }),
  ...(target.auth && { auth: redactAuth(target.auth) }),
});

const redactWebhook = (webhook: Webhook): Webhook => ({ ...redactHeaders(webhook), url: redactUrl(webhook.url) });

function redactRoute(route: RouteDefinition): RouteDefinition {
  const { proxies, api } = route;
  if (proxies) return { ...route, proxies: proxies.map(redactUrl) };
  if (!api) return route;
  const params = api.params && { params: mapValues(api.params, redactValue) };
  const endpoint = api.endpoint && { endpoint: redactUrl(api.endpoint) };
  const shown = { ...redactHeaders(api), ...params, ...endpoint };
  return { ...route, api: shown.provider ? { ...shown, key: hide(shown.key) } : shown };
}

/** A policy that is safe to show: literal credentials are hidden, and `${NAME}` is left as it is. */
export function redactPolicy(policy: Policy): Policy {
  const { routes, defaults, targets, deliver, notify } = policy;
  return {
    ...policy,
    ...(routes && { routes: mapValues(routes, redactRoute) }),
    ...(defaults && { defaults: redactTarget(defaults) }),
    ...(targets && { targets: mapValues(targets, redactTarget) }),
    ...(deliver && 'url' in deliver && { deliver: redactWebhook(deliver) }),
    ...(notify && { notify: redactWebhook(notify) }),
  };
}

/**
 * A policy that is safe to show and to run again, as each literal credential is replaced by a variable.
 * If a variable is then not set, the run says so. It would send the word "[redacted]" with no complaint.
 */
export function withVariablesForCredentials(policy: Policy): { shown: Policy; variables: string[] } {
  const variables: string[] = [];
  const nextVariable = (): string => {
    variables.push(`CREDENTIAL_${variables.length + 1}`);
    return `\${${variables.at(-1)}}`;
  };
  const replaced = (redacted: unknown, own: unknown): unknown => {
    if (redacted === own) return own;
    if (typeof redacted === 'string') return redacted.replaceAll(HIDDEN, nextVariable);
    if (Array.isArray(redacted)) return redacted.map((item, index) => replaced(item, (own as unknown[])[index]));
    return mapValues(redacted as Record<string, unknown>, (item, name) =>
      replaced(item, (own as Record<string, unknown>)[name]),
    );
  };
  return { shown: replaced(redactPolicy(policy), policy) as Policy, variables };
}
