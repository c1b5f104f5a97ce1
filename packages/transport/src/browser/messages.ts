import { STATUS_CODES } from 'node:http';
import { type Answer, type Headers, header } from '@steadfetch/core';
import type { RenderJob } from './job.ts';

/** What is used of the DevTools event `Fetch.requestPaused`. */
export interface PausedRequest {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: { url: string; method: string; headers: Record<string, string>; postDataEntries?: { bytes?: string }[] };
}

/** These add nothing to the DOM, or never end. */
const SKIPPED = new Set([
  'Image',
  'Media',
  'Font',
  'TextTrack',
  'Prefetch',
  'Ping',
  'CSPViolationReport',
  'EventSource',
]);

export function isWanted({ resourceType, request }: PausedRequest): boolean {
  const favicon = resourceType === 'Other' && request.headers.Accept?.startsWith('image/');
  return /^https?:/.test(request.url) && !SKIPPED.has(resourceType) && !favicon;
}

export function requestHeaders({ request }: PausedRequest, job: RenderJob): Record<string, string> {
  const own = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]));
  // The transport decodes bodies, so it says which codings are welcome.
  delete own['accept-encoding'];
  if (new URL(request.url).origin !== new URL(job.url).origin) return own;
  const cookie = [job.headers.cookie, own.cookie].filter(Boolean).join('; ');
  return { ...own, ...job.headers, ...(cookie && { cookie }) };
}

export const requestBody = ({ request }: PausedRequest): Buffer | undefined =>
  request.postDataEntries &&
  Buffer.concat(request.postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));

/** Without the headers that describe the bytes on the wire. */
export function decodedHeaders(headers: Headers): Headers {
  const { 'content-encoding': _coding, 'content-length': _length, 'transfer-encoding': _framing, ...rest } = headers;
  return rest;
}

interface Fulfilment {
  responseCode: number;
  responsePhrase: string;
  binaryResponseHeaders: string;
  body: string;
}

export function fulfilment({ status, headers, body }: Answer): Fulfilment {
  const lines = Object.entries(decodedHeaders(headers))
    // An attachment would be downloaded, and not shown.
    .filter(([name]) => name !== 'content-disposition')
    .flatMap(([name, values = []]) => [values].flat().map((value) => `${name}: ${value}`));
  return {
    responseCode: status,
    responsePhrase: STATUS_CODES[status] ?? 'Unknown',
    binaryResponseHeaders: Buffer.from(lines.join('\0'), 'latin1').toString('base64'),
    body: body.toString('base64'),
  };
}

export const isRedirect = ({ status, headers }: Answer): boolean =>
  [301, 302, 303, 307, 308].includes(status) && Boolean(header(headers, 'location'));

export function isPage({ status, headers, body }: Answer): boolean {
  if (status >= 300 || body.length === 0) return false;
  const type = header(headers, 'content-type');
  return type
    ? /^\s*(text\/html|application\/xhtml\+xml)/i.test(type)
    : /^\s*<(!doctype|html)/i.test(`${body.subarray(0, 512)}`);
}

/** Stands in for a document that is not rendered, so that the browser still takes its cookies. */
export const blankFor = ({ headers }: Answer): Answer => ({
  type: 'answer',
  status: 200,
  headers: { 'content-type': 'text/html', 'set-cookie': headers['set-cookie'] },
  body: Buffer.from('<!doctype html>'),
});

export function withAppendix(dom: string, appendix: string): string {
  const end = dom.endsWith('</body></html>') ? dom.lastIndexOf('</body>') : dom.length;
  return dom.slice(0, end) + appendix + dom.slice(end);
}

/** The header outranks a `<meta>` that still names the page's first encoding. */
export const withDom = (answer: Answer, dom: string): Answer => ({
  ...answer,
  headers: { ...decodedHeaders(answer.headers), 'content-type': 'text/html; charset=utf-8' },
  body: Buffer.from(dom),
});
