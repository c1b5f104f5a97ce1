import { randomUUID } from 'node:crypto';
import { encodings } from '@steadfetch/config';
import { whatwg } from '../libraries.ts';
import type { Form, FormEntry } from './forms.ts';

/** The request that submits a form. */
export type Submission = { url: URL } & ({ method: 'GET' } | { method: 'POST'; contentType: string; body: Buffer });

/** What `application/x-www-form-urlencoded` escapes, beside control characters and bytes past ASCII. */
const ESCAPED = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

/** The first of its encodings that is known. A form is never sent in UTF-16. */
function encodingOf({ charsets }: Form): string {
  const name = charsets.map((label) => encodings().labelToName(label)).find(Boolean);
  return !name || /^(UTF-16|replacement)/.test(name) ? 'UTF-8' : name;
}

/** A typed value takes the place of its field's first entry. One that the form has no entry for comes last. */
function filledIn({ entries }: Form, typed: Record<string, string>, encoding: string): FormEntry[] {
  const untyped = new Map(Object.entries(typed));
  const filled = entries.flatMap(([name, value]): FormEntry[] => {
    if (!Object.hasOwn(typed, name)) return [[name, name.toLowerCase() === '_charset_' ? encoding : value]];
    return untyped.delete(name) ? [[name, typed[name] as string]] : [];
  });
  const withCrLf = (text: string): string => text.replace(/\r\n?|\n/g, '\r\n');
  return [...filled, ...untyped].map(([name, value]) => [withCrLf(name), value && withCrLf(value)]);
}

function multipart(entries: FormEntry[], boundary: string): string {
  const parts = entries.map(([name, value]) => {
    const file = value === null ? '; filename=""\r\nContent-Type: application/octet-stream' : '';
    const quoted = name.replace(/["\r\n]/g, encodeURIComponent);
    return `--${boundary}\r\nContent-Disposition: form-data; name="${quoted}"${file}\r\n\r\n${value ?? ''}\r\n`;
  });
  return `${parts.join('')}--${boundary}--\r\n`;
}

/** Fills in a form and encodes it as a browser does. Null where its action is no URL. */
export function submissionOf(form: Form, typed: Record<string, string>): Submission | null {
  const url = URL.parse(form.action);
  if (!url) return null;
  url.hash = '';
  const encoding = encodingOf(form);
  const entries = filledIn(form, typed, encoding);
  const escaped = (text: string): string => whatwg().percentEncodeAfterEncoding(encoding, text, ESCAPED, true);
  const query = entries.map(([name, value]) => `${escaped(name)}=${escaped(value ?? '')}`).join('&');
  if (form.method === 'GET') return { method: 'GET', url: Object.assign(url, { search: query }) };

  // The library encodes only by way of escapes, which write a character that the encoding lacks as a browser does.
  const post = (contentType: string, text: string): Submission => {
    const bytes = whatwg()
      .percentEncodeAfterEncoding(encoding, text, '%')
      .replace(/%(..)/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
    return { method: 'POST', url, contentType, body: Buffer.from(bytes, 'latin1') };
  };
  if (form.enctype === 'text/plain')
    return post('text/plain', entries.map(([name, value]) => `${name}=${value ?? ''}\r\n`).join(''));
  if (form.enctype !== 'multipart/form-data') return post('application/x-www-form-urlencoded', query);
  const boundary = randomUUID();
  return post(`multipart/form-data; boundary=${boundary}`, multipart(entries, boundary));
}
