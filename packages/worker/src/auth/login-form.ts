import { formThroughApi } from '@steadfetch/config';
import { type Form, formsOf, Page, submissionOf } from '@steadfetch/content';
import { type Answer, expand, expandAll, type LoginForm, UnusableError, variablesIn } from '@steadfetch/core';
import type { Attempt } from '../request/attempt.ts';
import { followRedirects, type RequestOutcome } from '../request/redirects.ts';
import type { OutgoingRequest } from '../request/round-trip.ts';
import { send } from '../request/send.ts';
import { refused, type SignInOutcome } from './credentials.ts';
import { LoginPage } from './login-page.ts';

/** Of a page's forms, the one that has the most of the fields to fill in. Else the one that asks for one password. */
function loginFormIn(forms: Form[], names: string[]): Form | undefined {
  const score = ({ names: own, passwords }: Form): number =>
    3 * names.filter((name) => own.includes(name)).length + Number(passwords > 0) + Number(passwords === 1);
  return forms.filter((form) => score(form) > 0).sort((a, b) => score(b) - score(a))[0];
}

/** The headers by which a site checks that a form was submitted from its own page. */
async function navigationHeaders(from: URL, to: URL, method: string): Promise<Record<string, string>> {
  const { getDomain } = await import('tldts');
  const siteOf = ({ protocol, hostname }: URL): string =>
    protocol + (getDomain(hostname, { allowPrivateDomains: true }) ?? hostname);
  const sameOrigin = from.origin === to.origin;
  return {
    ...(method === 'POST' && { origin: from.origin }),
    referer: sameOrigin ? from.origin + from.pathname + from.search : `${from.origin}/`,
    'sec-fetch-site': sameOrigin ? 'same-origin' : siteOf(from) === siteOf(to) ? 'same-site' : 'cross-site',
    'sec-fetch-mode': 'navigate',
    'sec-fetch-dest': 'document',
    'sec-fetch-user': '?1',
  };
}

/** The password goes only to the site that the policy names: its origin, or the same host over HTTPS. */
const mayGetPassword = (url: URL, named: URL): boolean =>
  url.origin === named.origin || (url.protocol === 'https:' && url.host === named.host);

/** Opens a login page, and submits its form as a browser would. The credentials are the cookies that result. */
export async function submitLoginForm(attempt: Attempt, start: URL, auth: LoginForm): Promise<SignInOutcome> {
  const { env } = attempt.runtime;
  const named = URL.parse(expand(auth.url, env));
  if (!named) throw new UnusableError(`auth.form.url, ${auth.url}, does not give a URL`);
  const route = attempt.routeTo(named.host);
  if (route.type === 'api') return refused(`auth.form ${formThroughApi(route.name)}`);
  const typed = expandAll(auth.fields, env);
  const pageOf = (answer: Answer): Page => new Page(attempt.hop.url, answer, attempt.settings.charset);

  attempt.restartAt(named, 'GET');
  const opened = await visit(attempt);
  if (opened.type !== 'success') return failed(opened, `${auth.url} answered`, 'check auth.form.url');
  const page = pageOf(opened.page);
  const form = loginFormIn(formsOf(page, typed), Object.keys(typed));
  if (!form) return refused(`${auth.url} has no form with these fields; check their names, or sign in with a hook`);
  const submission = submissionOf(form, typed);
  if (!submission || !mayGetPassword(submission.url, named))
    return refused(
      `the form at ${auth.url} is sent to another origin; name that origin's login page, or sign in with a hook`,
    );

  const { url: action, method } = submission;
  const headers = await navigationHeaders(new URL(page.url), action, method);
  const cookiesBefore = await attempt.cookies.allFor(start);
  if (method === 'POST')
    attempt.restartAt(action, method, { ...headers, 'content-type': submission.contentType }, submission.body);
  else attempt.restartAt(action, method, headers);
  // The form's token may be good for one use, so the rest of the sign-in does not go back to the ledger.
  attempt.waitsInPlace = true;
  attempt.send = (same, request) => send(same, withoutStrayBody(request, named));
  const submitted = await visit(attempt);
  const fix = 'check auth.form.fields';
  if (submitted.type !== 'success') return failed(submitted, 'the form was answered with', fix);
  const loginPage = new LoginPage(named, page, form, typed);
  const landing = pageOf(submitted.page);
  const cookies = await attempt.cookies.allFor(start);
  const shown = loginPage.shownIn(landing);
  const sentBack = attempt.hop.count > 0 && loginPage.isAt(new URL(landing.url), action) === 'yes';
  // Some sites show a login box to members too, or greet them at the login page's address. Those give a new cookie.
  const isDoubtful = (sentBack || shown === 'box') && cookies === cookiesBefore;
  if (shown === 'in_place' || (shown === 'box' && loginPage.isBox) || isDoubtful)
    return refused(`the site showed the form at ${auth.url} again; ${fix}`);
  if (!cookies)
    return refused(`the form at ${auth.url} gave no cookie for ${start.host}; ${fix}, or sign in with a hook`);

  return {
    type: 'credentials',
    headers: {},
    cookies: attempt.cookies,
    loginPage,
    renewAt: Infinity,
    secrets: variablesIn(auth.fields, env),
  };
}

/** A 307 or 308 would take the form's body, and so the password, wherever it points. */
const withoutStrayBody = (request: OutgoingRequest, named: URL): OutgoingRequest =>
  mayGetPassword(request.url, named) ? request : { ...request, method: 'GET', body: undefined };

/** Follows the redirects, and keeps the cookies of its last answer too. */
async function visit(attempt: Attempt): Promise<RequestOutcome> {
  const outcome = await followRedirects(attempt);
  if (outcome.type === 'success') await attempt.cookies.take(outcome.roundTrip.request.url, outcome.page.headers);
  return outcome;
}

/** A final status is a refusal. Any other fault may pass. */
const failed = (outcome: Exclude<RequestOutcome, { type: 'success' }>, what: string, fix: string): SignInOutcome =>
  outcome.type === 'fault' && outcome.remedy.type === 'stop' && outcome.treatedAs !== null
    ? refused(`${what} ${outcome.error}; ${fix}`)
    : outcome;
