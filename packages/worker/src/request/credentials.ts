import type { Fault, NotSent } from '@steadfetch/policy';
import type { Cookies } from './cookies.ts';
import type { Sent } from './exchange.ts';

/** What a sign-in yields. It lives in one process's memory, and goes to one origin. */
export interface Credentials {
  type: 'credentials';
  headers: Record<string, string>;
  /** A login form's cookies, which the site may go on to renew. */
  cookies: Cookies | null;
  /** The origin and path of the login form. A redirect there says that the credentials are no longer good. */
  formPages: string[];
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

export const pageOf = ({ origin, pathname }: URL): string => origin + pathname;

export const inHeaders = (
  headers: Record<string, string>,
  renewAt = Infinity,
  secrets: string[] = [],
): Credentials => ({
  type: 'credentials',
  headers,
  cookies: null,
  formPages: [],
  renewAt,
  secrets,
});

/** No token or login page is larger. */
export const MOST_BYTES = 8 << 20;
