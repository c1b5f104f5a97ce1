import { Page } from '@steadfetch/content';
import { type Answer, expand, expandAll, type OAuth2, UnusableError } from '@steadfetch/core';
import type { RequestContext } from './context.ts';
import { inHeaders, MOST_BYTES, refused, type SignInOutcome } from './credentials.ts';
import { followRedirects, plainGet } from './redirects.ts';

/** A token is renewed this long before it expires, or when a quarter of its life is left if that is less. */
const EARLY_MS = 60_000;

const fieldsOf = (answer: Answer): Record<string, unknown> => Object(new Page('', answer, 'utf-8').json);

/** RFC 6749 names an error by a short code. Its description is left out, since it may repeat the secret. */
function errorCodeOf(answer: Answer): string {
  const { error } = fieldsOf(answer);
  return typeof error === 'string' && /^[a-z_]{1,40}$/.test(error) ? ` (${error})` : '';
}

/** Gets a bearer token by the client credentials grant (RFC 6749, 4.4). */
export async function requestToken(context: RequestContext, start: URL, auth: OAuth2): Promise<SignInOutcome> {
  const { env } = context.caller.runtime;
  const url = URL.parse(expand(auth.token_url, env));
  if (!url) throw new UnusableError(`auth.oauth2.token_url, ${auth.token_url}, does not give a URL`);
  // A secret that is mounted as a file often ends in a line break.
  const [id, secret] = [expand(auth.client_id, env).trim(), expand(auth.client_secret, env).trim()];
  const basic = auth.client_auth === 'basic';
  const body = new URLSearchParams({
    grant_type: 'client_credentials',
    ...(!basic && { client_id: id, client_secret: secret }),
    ...expandAll({ ...(auth.scope && { scope: auth.scope }), ...auth.params }, env),
  });
  const headers = {
    accept: 'application/json',
    'content-type': 'application/x-www-form-urlencoded',
    ...(basic && { authorization: `Basic ${btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}` }),
  };
  // A redirect is not followed, as it could take the secret elsewhere.
  const chain = plainGet(url.href, { purpose: 'resource', read: 'whole', maxBodyBytes: MOST_BYTES, maxRedirects: 0 });
  const askedAt = performance.now();
  const outcome = await followRedirects(context, {
    ...chain,
    hop: { ...chain.hop, method: 'POST' },
    headers,
    body: body.toString(),
    onBehalfOf: start,
  });
  if (outcome.type === 'fault' && outcome.remedy.type === 'stop' && outcome.treatedAs !== null && outcome.answer) {
    if (!auth.client_auth && /\bbasic\b/i.test(String(outcome.answer.headers['www-authenticate'])))
      return requestToken(context, start, { ...auth, client_auth: 'basic' });
    const other = basic ? 'body' : 'basic';
    const fix = `check client_id, client_secret and scope, or try client_auth: ${other}`;
    return refused(`${auth.token_url} answered ${outcome.error}${errorCodeOf(outcome.answer)}; ${fix}`);
  }
  if (outcome.type !== 'success') return outcome;

  const { access_token: token, expires_in } = fieldsOf(outcome.page);
  if (typeof token !== 'string' || !/^[!-~]+$/.test(token))
    return refused(`${auth.token_url} gave no access_token${errorCodeOf(outcome.page)}; check token_url`);
  const lifeMs = Number(expires_in) * 1000;
  const renewAt = lifeMs > 0 ? askedAt + lifeMs - Math.min(EARLY_MS, lifeMs / 4) : Infinity;
  return inHeaders({ authorization: `Bearer ${token}` }, renewAt, [secret]);
}
