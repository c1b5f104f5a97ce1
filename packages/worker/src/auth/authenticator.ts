import { formThroughApi } from '@steadfetch/config';
import { type Answer, type Auth, UnusableError } from '@steadfetch/core';
import { type Fault, invalidContent, mayCarry, type NotSent } from '@steadfetch/policy';
import { LRUCache } from 'lru-cache';
import type { NamedHooks } from '../process/named-hooks.ts';
import type { Attempt, Sender } from '../request/attempt.ts';
import type { OutgoingRequest, RoundTrip, SendOutcome, Sent } from '../request/round-trip.ts';
import { send } from '../request/send.ts';
import type { Credentials } from './credentials.ts';
import { credentialsRefusalOf } from './refusal.ts';
import { SignIn } from './sign-in.ts';

/** This gives a permit back unused. It is told from any other outcome by its identity. */
const OUTDATED: NotSent = { type: 'hand_back' };

/** The `auth` that applies to one request of an attempt. */
function authFor(attempt: Attempt, url: URL): Auth | null {
  const { rules } = attempt.run;
  const { auth } = rules.for(url.host).settings;
  if (!auth) return null;
  const source = auth === rules.for('').settings.auth ? 'defaults' : 'target';
  return mayCarry({ source, isCredential: true }, url, attempt.start, attempt) ? auth : null;
}

/** Sends requests with the credentials that their hosts' `auth` gives, and renews those when a host refuses them. */
export class Authenticator {
  readonly #signIns = new LRUCache<string, SignIn>({ max: 10_000 });

  constructor(private readonly hooks: NamedHooks) {}

  readonly send: Sender = (attempt, request) => {
    const auth = authFor(attempt, request.url);
    if (!auth) return send(attempt, request);
    // `Rules.check` refuses this for the policy's routes, but a record may name a route too.
    const route = attempt.routeTo(request.url.host);
    if ('form' in auth && route.type === 'api') throw new UnusableError(`auth.form ${formThroughApi(route.name)}`);
    const { origin } = request.url;
    const key = `${origin} ${JSON.stringify(auth)}`;
    const signIn = this.#signIns.get(key) ?? new SignIn(new URL(origin), auth, this.hooks);
    this.#signIns.set(key, signIn);
    return sendSignedIn(attempt, request, signIn);
  };
}

/** A request whose credentials are refused is sent again with new ones, which costs its URL no attempt. */
async function sendSignedIn(attempt: Attempt, request: OutgoingRequest, signIn: SignIn): Promise<SendOutcome> {
  const { answered } = attempt;
  const { controls, gate } = attempt.runtime;
  for (;;) {
    const wasRefused = attempt.refusedAt !== undefined;
    const credentials = await signIn.credentials(attempt, wasRefused);
    if (credentials.type !== 'credentials') return credentials;
    // Another worker may have taken the URL over, with credentials that are older than the ones that were refused.
    const isFresh = signIn.signedInAt >= (attempt.refusedAt ?? Infinity);
    const headers = { ...request.headers, ...credentials.headers };
    await credentials.cookies?.addTo(headers, request.url);
    attempt.secrets = [...new Set([...(attempt.secrets ?? []), ...secretsIn(credentials, headers.cookie)])];

    let sentAt: number | undefined;
    const outcome = await send(attempt, {
      ...request,
      headers,
      signIn: isFresh ? 'fresh' : 'renewable',
      waitsInPlace: request.waitsInPlace || wasRefused,
      // Other requests may have found the credentials refused while this one waited for its permit.
      beforeSend: async () => {
        if (!signIn.isCurrent(credentials)) return OUTDATED;
        sentAt = controls.now();
        return request.beforeSend?.() ?? null;
      },
    });
    if (outcome === OUTDATED) continue;
    if (!('roundTrip' in outcome) || outcome.roundTrip.reply.type !== 'answer') return outcome;
    const { roundTrip } = outcome;
    const answer = outcome.roundTrip.reply;
    const refusal = credentialsRefusalOf(attempt, outcome, credentials, isFresh);
    if (!refusal) {
      await takeOwnCookies(credentials, request.url, answer);
      return outcome;
    }

    if (!isFresh) signIn.discard(credentials);
    const known = { settings: attempt.settings, history: attempt.history, exit: roundTrip.exit };
    const redirected = (why: string): Sent<Fault> => ({
      ...invalidContent(answer, `the site redirected to its login form${why}`, known, Math.random),
      roundTrip,
    });
    // A POST that has worked may end at the form too, as when it changes the password.
    if (outcome.type === 'redirect' && !request.repeatable)
      return {
        ...redirected(', and may have acted on the request'),
        remedy: { type: 'stop', reason: 'unsafe_to_retry' },
      };
    if (isFresh && outcome.type === 'redirect') return redirected(', although the worker had just signed in');
    // Where redirects have led to the form, it is the attempt's first URL that must be asked for again.
    const showsForm = refusal === 'form' || refusal === 'box';
    const isPage = request.purpose !== 'resource';
    const beginsAgain = showsForm && isPage && request.url.href !== attempt.start.href;
    const canRepeat = request.repeatable && !(beginsAgain && (attempt.hop.pastUnsafe || attempt.hop.becameGet));
    if (isFresh || (showsForm && !canRepeat)) {
      if (isPage && refusal === 'form') attempt.showsLoginForm = true;
      return outcome;
    }

    // The site has not acted on the request, so it is as if that had not been sent.
    attempt.answered = answered;
    attempt.sending = false;
    attempt.refusedAt = sentAt;
    await gate.reportRun(roundTrip.permit, { run: null });
    if (beginsAgain) return redirectTo(attempt.start, roundTrip);
  }
}

/** A browser reads the round trip's reply and not its outcome, so that must be a redirect too. */
function redirectTo(url: URL, roundTrip: RoundTrip): SendOutcome {
  const reply: Answer = { type: 'answer', status: 307, headers: { location: url.href }, body: Buffer.alloc(0) };
  return { type: 'redirect', url, method: roundTrip.request.method, roundTrip: { ...roundTrip, reply } };
}

/** The values that a site might repeat in a URL or an error page. Of `Bearer abc`, that is `abc`. */
const secretsIn = ({ secrets, headers }: Credentials, cookie = ''): string[] => [
  ...secrets,
  ...Object.values(headers).map((value) => value.slice(value.indexOf(' ') + 1)),
  ...cookie.split('; ').map((pair) => pair.slice(pair.indexOf('=') + 1)),
];

/** Moves the sign-in's cookies that an answer renews into its own jar. The attempt's jar must not get them, as that may be stored. */
async function takeOwnCookies({ cookies }: Credentials, url: URL, { headers }: Answer): Promise<void> {
  if (!cookies || !headers['set-cookie']) return;
  const names = await cookies.namesFor(url);
  const lines = [headers['set-cookie']].flat();
  const isOwn = (line: string): boolean => names.includes(line.slice(0, line.indexOf('=')).trim());
  await cookies.take(url, { 'set-cookie': lines.filter(isOwn) });
  headers['set-cookie'] = lines.filter((line) => !isOwn(line));
}
