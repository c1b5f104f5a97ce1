import { type Form, formsOf, Page } from '@steadfetch/content';
import { type Answer, expand, expandAll, type LoginForm, UnusableError, variablesIn } from '@steadfetch/core';
import type { RequestContext } from './context.ts';
import { MOST_BYTES, pageOf, refused, type SignInOutcome } from './credentials.ts';
import type { Request } from './exchange.ts';
import { type Chain, followRedirects, plainGet, type RequestOutcome } from './redirects.ts';
import { send } from './send.ts';

/** Of a page's forms, the one that has the most of the fields to fill in. Else the one that asks for a password. */
function loginFormIn(forms: Form[], names: string[]): Form | undefined {
  const score = (form: Form): number =>
    2 * names.filter((name) => form.names.includes(name)).length + Number(form.hasPassword);
  return forms.filter((form) => score(form) > 0).sort((a, b) => score(b) - score(a))[0];
}

/** After a wrong password a form may gain or lose other fields, such as a captcha, so only the typed ones are compared. */
function isSameForm(a: Form, b: Form, typed: string[]): boolean {
  const [first, second] = [a, b].map(({ action }) => URL.parse(action));
  if (!first || !second || pageOf(first) !== pageOf(second)) return false;
  return typed.every((name) => a.names.includes(name) === b.names.includes(name));
}

/** The password goes only to the site that the policy names: its origin, or the same host over HTTPS. */
const mayGetPassword = (url: URL, named: URL): boolean =>
  url.origin === named.origin || (url.protocol === 'https:' && url.host === named.host);

/** Opens a login page, and submits its form as a browser would. The credentials are the cookies that result. */
export async function submitLoginForm(context: RequestContext, start: URL, auth: LoginForm): Promise<SignInOutcome> {
  const { env } = context.caller.runtime;
  const named = URL.parse(expand(auth.url, env));
  if (!named) throw new UnusableError(`auth.form.url, ${auth.url}, does not give a URL`);
  const typed = expandAll(auth.fields, env);
  const formsIn = (answer: Answer, url: string): Form[] => formsOf(new Page(url, answer, context.settings.charset));

  const opening = plainGet(named.href, {
    purpose: 'resource',
    read: 'whole',
    maxBodyBytes: MOST_BYTES,
    onBehalfOf: start,
  });
  const opened = await visit(context, opening);
  if (opened.type !== 'success') return failed(opened, `${auth.url} answered`, 'check auth.form.url');
  const form = loginFormIn(formsIn(opened.page, opening.hop.url), Object.keys(typed));
  if (!form) return refused(`${auth.url} has no form with these fields; check their names, or sign in with a hook`);
  const action = URL.parse(form.action);
  if (!action || !mayGetPassword(action, named))
    return refused(
      `the form at ${auth.url} is sent to another origin; name that origin's login page, or sign in with a hook`,
    );

  const page = new URL(opening.hop.url);
  const submitting: Chain = {
    ...opening,
    start: action,
    hop: { url: action.href, method: 'POST', count: 0 },
    headers: { 'content-type': 'application/x-www-form-urlencoded', origin: page.origin, referer: page.href },
    body: new URLSearchParams([
      ...form.values.filter(([name]) => !Object.hasOwn(typed, name)),
      ...Object.entries(typed),
    ]).toString(),
    // The form's token may be good for one use, so the rest of the sign-in does not go back to the ledger.
    waitsInPlace: true,
    send: (same, _, request) => send(same, withoutStrayBody(request, named)),
  };
  const submitted = await visit(context, submitting);
  const fix = 'check auth.form.fields';
  if (submitted.type !== 'success') return failed(submitted, 'the form was answered with', fix);
  const formPages = [...new Set([pageOf(named), pageOf(page)])];
  const sentBack = submitting.hop.count > 0 && formPages.includes(pageOf(new URL(submitting.hop.url)));
  if (
    sentBack ||
    formsIn(submitted.page, submitting.hop.url).some((again) => isSameForm(again, form, Object.keys(typed)))
  )
    return refused(`the site showed the form at ${auth.url} again; ${fix}`);

  return {
    type: 'credentials',
    headers: {},
    cookies: opening.cookies,
    formPages,
    renewAt: Infinity,
    secrets: variablesIn(auth.fields, env),
  };
}

/** A 307 or 308 would take the form's body, and so the password, wherever it points. */
const withoutStrayBody = (request: Request, named: URL): Request =>
  mayGetPassword(request.url, named) ? request : { ...request, method: 'GET', body: undefined };

/** Follows a chain, and keeps the cookies of its last answer too. */
async function visit(context: RequestContext, chain: Chain): Promise<RequestOutcome> {
  const outcome = await followRedirects(context, chain);
  if (outcome.type === 'success') await chain.cookies.take(outcome.exchange.request.url, outcome.page.headers);
  return outcome;
}

/** A final status is a refusal. Any other fault may pass. */
const failed = (outcome: Exclude<RequestOutcome, { type: 'success' }>, what: string, fix: string): SignInOutcome =>
  outcome.type === 'fault' && outcome.remedy.type === 'stop' && outcome.treatedAs !== null
    ? refused(`${what} ${outcome.error}; ${fix}`)
    : outcome;
