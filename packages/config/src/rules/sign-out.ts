// A crawl that follows a link such as /logout gets a guest's pages from then on.
import { hostOf } from '@steadfetch/core';
import type { Rules } from './rules.ts';

const WORDS = [
  'log[-_ ]?(?:me[-_ ]?)?(?:out|off)',
  'sign[-_ ]?(?:me[-_ ]?)?out',
  'signoff',
  'end[-_ ]?session',
  'abmelden',
  'ausloggen',
  'uitloggen',
  'd[eé]connexion',
  'se[-_ ]d[eé]connecter',
  'cerrar[-_ ]?sesi[oó]n',
  'wyloguj',
  'logga[-_ ]?ut',
].join('|');
const WHOSE = '(?:do|user|customer|account|member|auth|session|sso|saml|ajax|wp|my)[-_.]?';

const MENTION = new RegExp(WORDS, 'i');
/** The words must be all of a name, so that `/blog/how-to-log-out` and `/catalog-outlet` are pages. */
const NAME = new RegExp(`^_?(?:${WHOSE})?(?:${WORDS})(?:[-_]?(?:user|all|now|action|servlet))?(?:\\.\\w+)?$`, 'i');
/** A link's text may have an icon before it and the user's name behind it, as in "Log out (ann)". */
const TEXT = new RegExp(`^\\P{L}*(?:${WORDS})(?: now)?(?: ?[(\\[].*|\\P{L}*)$`, 'iu');
/** Parameters whose value is something to look for, or a place to go to later. */
const NOT_AN_ACTION = /^(q|s|query|search|terms?|keywords?|tags?|next|from|ref|(return|redirect|utm_).*)$/i;

/** Whether a link's URL or its text says that it signs out. */
export function signsOut(url: string, text: string): boolean {
  if (TEXT.test(text)) return true;
  if (!MENTION.test(url)) return false;
  const { pathname, searchParams } = new URL(url);
  const actions = [...searchParams].flatMap(([name, value]) => (NOT_AN_ACTION.test(name) ? [] : [name, value]));
  return [pathname, ...actions].some((path) => path.split(/[/;:]/).some((name) => NAME.test(name)));
}

/** Whether requests for a URL are signed in, by `auth` or by a Cookie header of the policy or of the record. */
export function isSignedIn(rules: Rules, url: string, recordHeaders: Record<string, string> = {}): boolean {
  const { auth, headers } = rules.for(hostOf(url)).settings;
  return auth !== null || Object.keys({ ...headers, ...recordHeaders }).some((name) => name.toLowerCase() === 'cookie');
}
