import { Page, saysSignIn } from '@steadfetch/content';
import type { Fault, Redirect, Success } from '@steadfetch/policy';
import type { Attempt } from '../request/attempt.ts';
import type { Sent } from '../request/round-trip.ts';
import type { Credentials } from './credentials.ts';

type CredentialsRefusal =
  /** The answer is a 401. */
  | 'status'
  /** It redirects to the login page's address. */
  | 'redirect'
  /** It is the login form, in the page's place. */
  | 'form'
  /** It has the login box that the site shows to guests alone. */
  | 'box';

/** How a site has said that it does not take the credentials, if it has. `isFresh` says that they were obtained after it last refused this URL. */
export function credentialsRefusalOf(
  { settings, start }: Attempt,
  outcome: Sent<Success | Fault | Redirect>,
  { loginPage }: Credentials,
  isFresh: boolean,
): CredentialsRefusal | null {
  if (outcome.type === 'fault' && outcome.treatedAs === 401) return 'status';
  const { request, reply } = outcome.roundTrip;
  const askedFor = loginPage?.isAt(start, start);
  if (!loginPage || askedFor === 'yes' || reply.type !== 'answer') return null;
  if (outcome.type === 'redirect') {
    const match = loginPage.isAt(outcome.url, request.url);
    // With new credentials a doubtful redirect is followed, so that its page can tell, if that is to be read.
    const isFollowed =
      match === 'no' || (match === 'maybe' && request.read !== 'head' && (isFresh || !request.repeatable));
    return isFollowed ? null : 'redirect';
  }
  // A sign-in page that was asked for is a page.
  const mayBeWanted = saysSignIn(start) || (isFresh && askedFor === 'maybe');
  if (mayBeWanted || (outcome.type === 'fault' && outcome.treatedAs !== 403)) return null;
  const shown = loginPage.shownIn(new Page(request.url.href, reply, settings.charset));
  return shown === 'in_place' ? 'form' : shown === 'box' && loginPage.isBox ? 'box' : null;
}
