import type { Answer, Auth } from '@steadfetch/core';
import { HAND_BACK, invalidContent } from '@steadfetch/policy';
import { LRUCache } from 'lru-cache';
import type { NamedHooks } from '../process/named-hooks.ts';
import type { Caller, RequestContext } from './context.ts';
import { type Credentials, pageOf } from './credentials.ts';
import type { Chain, Sender } from './redirects.ts';
import { type Request, send } from './send.ts';
import { SignIn } from './sign-in.ts';

type Outcome = Awaited<ReturnType<typeof send>>;

/**
 * The `auth` that applies to one request of a chain. That of `defaults` goes only to the host where the chain began, if
 * that is an input's. A host's own also applies after a redirect to it, unless that went from HTTPS to HTTP.
 */
function authFor({ run, inputHost }: Caller, url: URL, { start }: Chain): Auth | null {
  const { auth } = run.rules.for(url.host).settings;
  if (!auth || (start.protocol === 'https:' && url.protocol === 'http:')) return null;
  return (url.host === start.host && url.host === inputHost) || auth !== run.rules.for('').settings.auth ? auth : null;
}

const isRefusal = (outcome: Outcome, { formPages }: Credentials): boolean =>
  outcome.type === 'redirect'
    ? formPages.includes(pageOf(outcome.url))
    : outcome.type === 'fault' && outcome.treatedAs === 401;

/** Sends requests with the credentials that their hosts' `auth` gives, and renews those when a host refuses them. */
export class Authenticator {
  readonly #signIns = new LRUCache<string, SignIn>({ max: 10_000 });

  constructor(private readonly hooks: NamedHooks) {}

  readonly send: Sender = (context, chain, request) => {
    const auth = authFor(context.caller, request.url, chain);
    if (!auth) return send(context, request);
    const { origin } = request.url;
    const key = `${origin} ${JSON.stringify(auth)}`;
    const signIn = this.#signIns.get(key) ?? new SignIn(new URL(origin), auth, this.hooks);
    this.#signIns.set(key, signIn);
    return sendSignedIn(context, chain, request, signIn);
  };
}

/** A request whose credentials are refused is sent once more with new ones, which costs its URL no attempt. */
async function sendSignedIn(context: RequestContext, chain: Chain, request: Request, signIn: SignIn): Promise<Outcome> {
  const { caller, answered } = context;
  for (;;) {
    const credentials = await signIn.credentials(caller, chain.signedInAgain === true);
    if (credentials.type !== 'credentials') return credentials;
    chain.secrets = credentials.secrets;
    const headers = { ...request.headers, ...credentials.headers };
    await credentials.cookies?.addTo(headers, request.url);

    let outdated = false;
    const outcome = await send(context, {
      ...request,
      headers,
      canSignInAgain: !chain.signedInAgain,
      waitsInPlace: request.waitsInPlace || chain.signedInAgain,
      // Other requests may have found the credentials refused while this one waited for its permit.
      beforeSend: async () => {
        outdated = !signIn.isCurrent(credentials);
        return outdated ? HAND_BACK : (request.beforeSend?.() ?? null);
      },
    });
    if (outdated) continue;
    if (!('exchange' in outcome)) return outcome;
    const { exchange } = outcome;
    if (exchange.reply.type !== 'answer') return outcome;
    if (!isRefusal(outcome, credentials)) {
      await takeOwnCookies(credentials, request.url, exchange.reply);
      return outcome;
    }
    if (chain.signedInAgain) {
      if (outcome.type !== 'redirect') return outcome;
      const why = 'the site redirected to its login form, although the worker had just signed in';
      const known = { settings: context.settings, history: context.history, exit: exchange.exit };
      return { ...invalidContent(exchange.reply, why, known, Math.random), exchange };
    }

    signIn.discard(credentials);
    // The site has not acted on the request, so it is as if that had not been sent.
    context.answered = answered;
    chain.sending = false;
    chain.signedInAgain = true;
    await caller.runtime.gate.reportRun(exchange.permit, { run: null });
  }
}

/** Moves the sign-in's cookies that an answer renews into its own jar. The chain's jar must not get them, as that may be stored. */
async function takeOwnCookies({ cookies }: Credentials, url: URL, { headers }: Answer): Promise<void> {
  if (!cookies || !headers['set-cookie']) return;
  const names = await cookies.namesFor(url);
  const lines = [headers['set-cookie']].flat();
  const isOwn = (line: string): boolean => names.includes(line.slice(0, line.indexOf('=')).trim());
  await cookies.take(url, { 'set-cookie': lines.filter(isOwn) });
  headers['set-cookie'] = lines.filter((line) => !isOwn(line));
}
