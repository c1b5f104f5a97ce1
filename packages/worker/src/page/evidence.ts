import { unescape as percentDecoded } from 'node:querystring';
import { hideCredentials, isSecretHeader } from '@steadfetch/config';
import { excerpt } from '@steadfetch/content';
import type { Answer, Headers } from '@steadfetch/core';
import type { NewEvidence } from '@steadfetch/store';
import { eraser } from '@steadfetch/transport';

const REDACTED = '[redacted]';
/** Far more than an excerpt shows, so that a secret is gone before the text is cut. */
const SCRUBBED_BYTES = 65_536;
const LONGEST_VALUE = 2048;
const MOST_HEADERS = 100;

/** A shorter value, such as a language or a version, is in URLs by right. */
const SHORTEST_IN_URL = 12;
/** A cookie such as `lang=en-GB` must not spoil the archive's `Content-Language`. */
const SHORTEST_IN_HEADER = 6;

/** A URL that a site redirected to, without the secrets that it may repeat. */
export const scrubbedUrl = (url: string, secrets: string[]): string => eraser(secrets, SHORTEST_IN_URL)(url);

/** Everything secret that this exchange carried, since a server may echo it anywhere. */
function secretsOf(answer: Answer, sent: Record<string, string>, known: string[]): string[] {
  const credentials = Object.entries(sent).flatMap(([name, value]) =>
    name !== 'cookie' && isSecretHeader(name) ? [value, value.slice(value.indexOf(' ') + 1)] : [],
  );
  const given = [answer.headers['set-cookie'] ?? []].flat().map((line) => line.split(';')[0] ?? '');
  const cookies = [...(sent.cookie?.split(';') ?? []), ...given].map((pair) =>
    pair.slice(pair.indexOf('=') + 1).trim(),
  );
  const basic = credentials
    .filter((value) => /^basic /i.test(value))
    .map((value) => Buffer.from(value.slice(6), 'base64').toString());
  return [
    ...known,
    ...credentials,
    ...basic,
    ...basic.map((pair) => pair.slice(pair.indexOf(':') + 1)),
    ...cookies,
    ...cookies.map((value) => percentDecoded(value.replace(/^"(.*)"$/, '$1'))),
  ].map((secret) => secret.trim());
}

/** An answer's headers for the archive: none that holds a credential, and no secret that another one repeats. */
export function publicHeaders(answer: Answer, sent: Record<string, string>, known: string[]): Headers {
  const scrub = eraser(secretsOf(answer, sent, known), SHORTEST_IN_HEADER);
  const headers: Headers = {};
  for (const [name, value] of Object.entries(answer.headers)) {
    if (value === undefined || isSecretHeader(name)) continue;
    headers[name] = Array.isArray(value) ? value.map(scrub) : scrub(value);
  }
  return headers;
}

/** An answer's headers and the start of its body, with no credential, cookie or `known` secret in them. */
export function evidenceOf(
  answer: Answer,
  sent: Record<string, string>,
  known: string[],
  charset: string,
): Pick<NewEvidence, 'response_headers' | 'body_excerpt'> {
  const scrub = eraser(secretsOf(answer, sent, known));
  const body = Buffer.from(scrub(answer.body.toString('latin1', 0, SCRUBBED_BYTES)), 'latin1');
  const headers = Object.entries(answer.headers)
    .slice(0, MOST_HEADERS)
    .map(([name, value]) => [
      name,
      isSecretHeader(name) ? REDACTED : hideCredentials(scrub([value].flat().join(', '))).slice(0, LONGEST_VALUE),
    ]);
  return {
    response_headers: Object.fromEntries(headers),
    // The text is scrubbed again, for encodings in which a letter is not one byte.
    body_excerpt: hideCredentials(scrub(excerpt({ ...answer, body }, charset))),
  };
}
