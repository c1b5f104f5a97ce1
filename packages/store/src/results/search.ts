import { unescape as percentDecode } from 'node:querystring';
import { domainToASCII } from 'node:url';

const escapeOf = (character: string): string => Buffer.from(character).toString('hex').replace(/../g, '%$&');

/** A regular expression for every way in which a URL can spell one character. */
function spellingsOf(character: string): string {
  const cases = new Set([character, character.toLowerCase(), character.toUpperCase()]);
  const bare = /[a-z\d]/i.test(character) ? [character] : character < '\x7f' ? [`\\${character}`] : [];
  return `(?:${[...bare, ...(character === ' ' ? ['\\+'] : []), ...[...cases].map(escapeOf)].join('|')})`;
}

/**
 * What to look for in stored URLs, which are ASCII, when a user types `text`. `plain` has lower-case texts for URLs
 * that hold no percent-escape, and `encoded` is a regular expression for those that do.
 */
function searchTerms(text: string): { plain: string[]; encoded: string } {
  const decoded = percentDecode(text).replaceAll('\0', '%00');
  const punycode = decoded.replace(/[\p{L}\p{N}-]+/gu, (label) =>
    /^[ -~]*$/.test(label) ? label : domainToASCII(label) || label,
  );
  // A pasted URL may have a fragment or a default port, which the ledger dropped.
  const whole = /^https?:\/\/[^/]+\//i.test(text) ? URL.parse(text)?.href.split('#')[0] : undefined;
  const plain = [text, decoded, decoded.replaceAll(' ', '+'), punycode, whole ?? text];
  return {
    plain: [...new Set(plain.map((term) => term.toLowerCase()))],
    encoded: [...decoded].map(spellingsOf).join(''),
  };
}

/** The SQL condition that the URL in `column` is found by `text`. `place` gives the parameter for a value. */
export function searchCondition(column: string, text: string, place: (value: string) => string): string {
  const { plain, encoded } = searchTerms(text);
  const asTyped = plain.map((term) => `strpos(lower(${column} collate "C"), ${place(term)}) > 0`);
  // A regular expression costs several times as much, so only URLs that hold an escape are given to it.
  return `(${asTyped.join(' or ')} or (strpos(${column}, '%') > 0 and ${column} collate "C" ~* ${place(encoded)}))`;
}

/** The same test, for URLs that have been read already. */
export function searchMatcher(text: string): (url: string) => boolean {
  const { plain, encoded } = searchTerms(text);
  const spellings = new RegExp(encoded, 'i');
  return (url) => plain.some((term) => url.toLowerCase().includes(term)) || spellings.test(url);
}
