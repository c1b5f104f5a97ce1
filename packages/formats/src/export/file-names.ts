import { hash } from 'node:crypto';
import { unescape as decodeLeniently } from 'node:querystring';
import { extensionOf } from './extensions.ts';
import type { ExportRow } from './result-fields.ts';

/** File systems allow 255 bytes for a name, and some of them 1,024 for a whole path. */
const NAME_BYTES = 80;
const MOST_FOLDERS = 6;
/** 80 bits, so that not even a site that tries can make two of its pages share a name. */
const HASH_DIGITS = 20;
const RESERVED_ON_WINDOWS = /^(?=(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?:\.|$))/i;
const EXTENSION = /\.([a-z][a-z\d]{0,4}|7z|parquet|geojson|ndjson)$/i;

/** A name that any file system takes, that is not hidden, and that has no separator and no `~`. */
function safeName(text: string): string {
  const plain = text.normalize().replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_');
  const cut = plain.slice(0, new TextEncoder().encodeInto(plain, new Uint8Array(NAME_BYTES)).read);
  return cut.replace(/^[.-]|\.$/g, '_').replace(RESERVED_ON_WINDOWS, '_');
}

/**
 * Where a page's body goes: `https://example.com/docs/intro?v=2` becomes `example.com/docs/intro~HASH.html`. The
 * readable part may be the same for many pages. The hash alone tells them apart, so nothing needs remembering and
 * letter case does not matter. No folder has a `~`, so no file stands where a folder is needed.
 */
export function pathOf(
  page: Pick<ExportRow, 'run_id' | 'idem_key' | 'url' | 'final_url' | 'content_type'>,
  disposition?: string,
): {
  folders: string[];
  name: string;
} {
  const { host, pathname } = new URL(page.url);
  const segments = pathname.split('/').map((segment) => decodeLeniently(segment));
  const last = segments.pop() ?? '';
  const stem = last.replace(EXTENSION, '');
  const ofUrl = (EXTENSION.exec(new URL(page.final_url ?? page.url).pathname) ?? EXTENSION.exec(last))?.[1];
  // A plain GET has the same name in every run. A POST or a session's step shares its URL with others.
  const isPlain = page.idem_key === hash('sha256', `${page.run_id}:${page.url}`);
  const digits = hash('sha256', isPlain ? page.url : `${page.idem_key}`).slice(0, HASH_DIGITS);
  return {
    folders: [host, ...segments.filter(Boolean)].slice(0, MOST_FOLDERS).map(safeName),
    name: `${safeName(stem || 'index')}~${digits}.${extensionOf({ disposition, contentType: page.content_type, ofUrl })}`,
  };
}
