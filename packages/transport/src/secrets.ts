import type { Answer, Headers, Reply } from '@steadfetch/core';

/** Anything shorter is found in any page by chance, and hiding it there would give it away. */
const MIN_LENGTH = 4;
/** These headers are acted on, so a password such as `shop` must not change a redirect to `/shop`. */
const ACTED_ON = new Set(['location', 'set-cookie', 'content-type', 'link', 'retry-after', 'date']);
const MIN_LENGTH_ACTED_ON = 12;

/** The ways in which a server may echo a secret, as Latin-1 bytes. */
function spellings(secret: string): string[] {
  const json = JSON.stringify(secret).slice(1, -1);
  const query = new URLSearchParams({ s: secret }).toString().slice(2);
  const html = secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const all = [secret, json, json.replaceAll('/', '\\/'), query, encodeURIComponent(secret), html];
  return all.map((text) => Buffer.from(text).toString('latin1'));
}

/** Returns a function that takes the secrets out of Latin-1 text, however they are spelt. */
export function eraser(secrets: string[], minLength = MIN_LENGTH): (text: string) => string {
  const forms = new Set(secrets.filter((secret) => secret.length >= minLength).flatMap(spellings));
  const longestFirst = [...forms].sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce((rest, form) => rest.replaceAll(form, '[redacted]'), text);
}

/** Takes a route's secrets out of everything that may become evidence. The body of a page is left as it came. */
export function withoutSecrets(outcome: Reply, secrets: string[]): Reply {
  if (secrets.length === 0) return outcome;
  const erase = eraser(secrets);
  const eraseLong = eraser(secrets, MIN_LENGTH_ACTED_ON);

  const clean = (answer: Answer): Answer => {
    const entries = Object.entries(answer.headers).map(([name, value = '']) => {
      const fromValue = ACTED_ON.has(name) ? eraseLong : erase;
      return [name, Array.isArray(value) ? value.map(fromValue) : fromValue(value)];
    });
    const headers: Headers = Object.fromEntries(entries);
    const body = answer.status < 300 ? answer.body : Buffer.from(erase(answer.body.toString('latin1')), 'latin1');
    return { ...answer, headers, body };
  };
  if (outcome.type === 'answer') return clean(outcome);
  return { ...outcome, message: erase(outcome.message), ...(outcome.reply && { reply: clean(outcome.reply) }) };
}
