import type { Fault, NotSent } from '@steadfetch/policy';
import type { Cookies } from '../request/cookies.ts';
import type { Sent } from '../request/round-trip.ts';
import type { LoginPage } from './login-page.ts';

/** What a sign-in yields. It lives in one process's memory, and goes to one origin. */
export interface Credentials {
  type: 'credentials';
  headers: Record<string, string>;
  /** A login form's cookies, which the site may go on to renew. */
  cookies: Cookies | null;
  /** A site that redirects to its login page, or sends that in a page's place, no longer takes the credentials. */
  loginPage: LoginPage | null;
  /** When to sign in again, on `performance.now()`'s clock. */
  renewAt: number;
  /** The values to keep out of evidence, beside those of the headers. */
  secrets: string[];
}

/** The site will not give credentials, and asking again would not help. `why` holds no secret. */
export interface SignInRefused {
  type: 'refused';
  why: string;
}

export type SignInOutcome = Credentials | SignInRefused | Sent<Fault> | NotSent;

export const refused = (why: string): SignInRefused => ({ type: 'refused', why });

export const inHeaders = (
  headers: Record<string, string>,
  renewAt = Infinity,
  secrets: string[] = [],
): Credentials => ({
  type: 'credentials',
  headers,
  cookies: null,
  loginPage: null,
  renewAt,
  secrets,
});

/** No token or login page is larger. */
export const MOST_BYTES = 8 << 20;
