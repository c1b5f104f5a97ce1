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
export function searchTerms(text: string): { plain: string[]; encoded: string } {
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
