// A stored body is a site's own content, so it is only ever sent as plain text, as a download, or as an inert preview.
import { bodyBytes } from '@steadfetch/admin';
import type { Result } from '@steadfetch/core';
import { MOST_POSITION, whole } from '../api/schemas.ts';
import { HttpError, parsed } from '../failure.ts';
import { count, size } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { address, empty, link, note, section } from '../view/parts.ts';
import type { PageRequest } from './request.ts';

/** An answer that is not one of the dashboard's pages. */
interface File {
  headers: Record<string, string>;
  content: string | Buffer;
}

const MOST_SHOWN_CHARS = 100_000;
const IMAGE = /^image\/(png|jpeg|gif|webp|avif|svg\+xml)$/;
const PREVIEW_POLICY =
  "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'self'";
const EXTENSIONS: Record<string, string> = { plain: 'txt', javascript: 'js', 'octet-stream': 'bin' };

export const positionOf = ({ params }: PageRequest): number => parsed(whole(1, MOST_POSITION), params.position);

const mediaTypeOf = ({ content_type }: Result): string => content_type?.split(';')[0]?.trim().toLowerCase() ?? '';
const isHtml = (result: Result): boolean => result.body !== null && /html|^$/.test(mediaTypeOf(result));

/**
 * The content security policy stops scripts and loads, but not `<link rel=preconnect>`, nor the connection that a
 * browser opens ahead for a frame or a link. So those elements get harmless names, and `inert` disables the links.
 * A tag's name has no escapes, so no way of writing one is missed.
 */
function previewOf(result: Result): string {
  if (IMAGE.test(mediaTypeOf(result)))
    return html`<!doctype html><img alt="" style="max-width: 100%" src="data:${mediaTypeOf(result)};base64,${bodyBytes(result)?.toString('base64')}">`
      .text;
  if (!isHtml(result)) throw new HttpError(404, 'only HTML and images have a preview');
  const page = (result.body ?? '')
    .replace(/<(link|meta|base|frame|embed)(?=[\s/>])/gi, '<param')
    .replace(/<(\/?)iframe(?=[\s/>])/gi, '<$1noframes');
  return `<!doctype html><html inert>${page}`;
}

const plainText = (content: string): File => ({ headers: { 'content-type': 'text/plain; charset=utf-8' }, content });

function download(result: Result, position: number): File {
  const content = bodyBytes(result);
  if (!content) throw new HttpError(404, 'no body is stored for this URL');
  const subtype = /[\w-]+$/.exec(mediaTypeOf(result).replace('svg+xml', 'svg'))?.[0] ?? 'bin';
  const name = `${result.run_id.replace(/[^\w.-]+/g, '_')}-${position}.${EXTENSIONS[subtype] ?? subtype}`;
  return {
    headers: { 'content-type': 'application/octet-stream', 'content-disposition': `attachment; filename="${name}"` },
    content,
  };
}

/** What can be had of one URL, by the last part of its address. */
export const FILES: Record<string, (result: Result, position: number) => File> = {
  data: ({ data }) => plainText(JSON.stringify(data, null, 2)),
  meta: ({ meta }) => plainText(JSON.stringify(meta, null, 2)),
  source: ({ body }) => plainText(body ?? ''),
  download,
  preview: (result) => ({
    headers: {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': PREVIEW_POLICY,
      'x-dns-prefetch-control': 'off',
    },
    content: previewOf(result),
  }),
};

/** The start of a text, with a link to all of it where it is long. */
export const longText = (text: string, wholeAt: string): Content => [
  html`<pre class="card source">${text.slice(0, MOST_SHOWN_CHARS)}</pre>`,
  text.length > MOST_SHOWN_CHARS &&
    note([
      `The first ${count(MOST_SHOWN_CHARS)} of ${count(text.length)} characters are shown. `,
      link(wholeAt, 'Show all as plain text'),
    ]),
];

/** `path` is that of the URL's page. */
export function bodySection(result: Result, path: string, wantsPreview: boolean): Content {
  const bytes = bodyBytes(result);
  if (!bytes)
    return (
      result.state === 'ok' &&
      section(
        'Body',
        empty('No body is stored', html`The policy's <code>store</code> keeps only its data or its status.`),
      )
    );
  const { body } = result;
  const hasPreview = isHtml(result) || IMAGE.test(mediaTypeOf(result));
  const previewing = hasPreview && (wantsPreview || body === null);
  const views =
    body !== null &&
    hasPreview &&
    html`<span class="switch"><a href="${path}" aria-current="${String(!previewing)}">Source</a><a href="${address(path, { view: 'preview' })}" aria-current="${String(previewing)}">Preview</a></span>`;
  const content = previewing
    ? [
        html`<iframe class="card preview" sandbox title="Preview of the page" src="${path}/preview"></iframe>`,
        note('The preview runs no script, loads nothing, and follows no link.'),
      ]
    : body === null
      ? empty('It is not text', 'Download it to open it.')
      : longText(body, `${path}/source`);
  return section('Body', content, [views, link(`${path}/download`, `Download ${size(bytes.length)}`)]);
}
