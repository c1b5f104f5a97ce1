import { Page } from '@steadfetch/content';
import { type Answer, expand, expandAll, type OAuth2, UnusableError } from '@steadfetch/core';
import type { Attempt } from '../request/attempt.ts';
import { followRedirects } from '../request/redirects.ts';
import { inHeaders, refused, type SignInOutcome } from './credentials.ts';

/** A token is renewed this long before it expires, or when a quarter of its life is left if that is less. */
const EARLY_MS = 60_000;

const SPENT =
  'the refresh token has expired, or another process has used it. A server that rotates refresh tokens takes each only once, ' +
  'so get a new one, and give the run to a single process';

const fieldsOf = (answer: Answer): Record<string, unknown> => Object(new Page('', answer, 'utf-8').json);

/** RFC 6749 names an error by a short code. Its description is left out, since it may repeat the secret. */
function errorCodeOf(answer: Answer): string {
  const { error } = fieldsOf(answer);
  return typeof error === 'string' && /^[a-z_]{1,40}$/.test(error) ? ` (${error})` : '';
}

/** A refresh token, which a server may replace at each use. `turn` is the last request that was made with it. */
interface RefreshToken {
  value: string;
  turn: Promise<unknown>;
}

/** By the token that was configured. Every host and run of a process must share one, or each would spend the others' token. */
const refreshTokens = new Map<string, RefreshToken>();

/** Gets a bearer token by a refresh token (RFC 6749, 6), or else by the client credentials grant (4.4). */
export function requestToken(attempt: Attempt, auth: OAuth2): Promise<SignInOutcome> {
  const { env } = attempt.runtime;
  const template = auth.refresh_token ?? auth.params?.refresh_token;
  if (!template) return askForToken(attempt, auth, null);
  const configured = expand(template, env).trim();
  const key = `${expand(auth.token_url, env)} ${configured}`;
  const refresh = refreshTokens.get(key) ?? { value: configured, turn: Promise.resolve() };
  refreshTokens.set(key, refresh);
  const outcome = refresh.turn.then(() => askForToken(attempt, auth, refresh));
  refresh.turn = outcome.catch(() => {});
  return outcome;
}

async function askForToken(attempt: Attempt, auth: OAuth2, refresh: RefreshToken | null): Promise<SignInOutcome> {
  const { env } = attempt.runtime;
  const url = URL.parse(expand(auth.token_url, env));
  if (!url) throw new UnusableError(`auth.oauth2.token_url, ${auth.token_url}, does not give a URL`);
  // A secret that is mounted as a file often ends in a line break.
  const [id, secret] = [expand(auth.client_id, env).trim(), expand(auth.client_secret ?? '', env).trim()];
  const basic = auth.client_auth === 'basic';
  const body = new URLSearchParams({
    grant_type: refresh ? 'refresh_token' : 'client_credentials',
    ...(!basic && { client_id: id, ...(secret && { client_secret: secret }) }),
    ...expandAll({ ...(auth.scope && { scope: auth.scope }), ...auth.params }, env),
    ...(refresh && { refresh_token: refresh.value }),
  });
  const headers = {
    accept: 'application/json',
    'content-type': 'application/x-www-form-urlencoded',
    ...(basic && { authorization: `Basic ${btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}` }),
  };
  // A redirect is not followed, as it could take the secret elsewhere.
  attempt.maxRedirects = 0;
  attempt.restartAt(url, 'POST', headers, body.toString());
  const askedAt = performance.now();
  const outcome = await followRedirects(attempt);
  if (outcome.type === 'fault' && outcome.remedy.type === 'stop' && outcome.treatedAs !== null && outcome.answer) {
    if (!auth.client_auth && /\bbasic\b/i.test(String(outcome.answer.headers['www-authenticate'])))
      return askForToken(attempt, { ...auth, client_auth: 'basic' }, refresh);
    const other = basic ? 'body' : 'basic';
    const isSpent = refresh && fieldsOf(outcome.answer).error !== 'invalid_client';
    const fix = isSpent ? SPENT : `check client_id, client_secret and scope, or try client_auth: ${other}`;
    return refused(`${auth.token_url} answered ${outcome.error}${errorCodeOf(outcome.answer)}; ${fix}`);
  }
  if (outcome.type !== 'success') return outcome;

  const { access_token: token, expires_in, refresh_token: rotated } = fieldsOf(outcome.page);
  if (refresh && typeof rotated === 'string' && rotated) refresh.value = rotated;
  if (typeof token !== 'string' || !/^[!-~]+$/.test(token))
    return refused(`${auth.token_url} gave no access_token${errorCodeOf(outcome.page)}; check token_url`);
  const lifeMs = Number(expires_in) * 1000;
  const renewAt = lifeMs > 0 ? askedAt + lifeMs - Math.min(EARLY_MS, lifeMs / 4) : Infinity;
  return inHeaders({ authorization: `Bearer ${token}` }, renewAt, [secret, refresh?.value ?? '']);
}
