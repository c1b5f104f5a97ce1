import { unescape as decodeLeniently } from 'node:querystring';
import mime from 'mime';

/** What a file's extension can be told from. */
export interface FileHints {
  disposition: string | undefined;
  contentType: string | null;
  /** The extension in its URL. */
  ofUrl: string | undefined;
}

/** Servers send these for any file that they know nothing about. */
const UNTYPED = /^(?:application|binary)\/octet-stream$/;
/** These name the program that made a response, and not its content. */
const PROGRAM = /^(?:php\d?|as[hmp]x?|jsp|cfm|cgi|do)$/;
/** Formats that are zip files inside, and are often sent as such. */
const ZIPPED = /^(?:docx|xlsx|pptx|od[tsp]|epub|jar|apk|whl|kmz)$/;
/** The registry's first extension for these types is not the usual one. */
const USUAL: Record<string, string> = { jsonld: 'json', mpga: 'mp3', qt: 'mov' };

/** The name in `filename*`, which has an encoding before it, or else that in `filename`. */
function fileNameIn(disposition: string): string {
  const parameters = new Map(
    Array.from(disposition.matchAll(/(?:^|;)\s*([\w*]+)\s*=\s*(?:"((?:\\.|[^"\\])*)|([^;]*))/g), (match) => [
      match[1]?.toLowerCase(),
      match[2] ?? match[3],
    ]),
  );
  return decodeLeniently(parameters.get('filename*') ?? parameters.get('filename') ?? '');
}

function extensionOfType(type: string, ofUrl = ''): string | undefined {
  if (UNTYPED.test(type)) return undefined;
  const registered = mime.getAllExtensions(type) ?? mime.getAllExtensions(type.replace('/x-', '/'));
  if (!registered) return /\+(json|xml)$/.exec(type)?.[1];
  // Plain text and zip say only what family a file is of, so `README.md` and `report.xlsx` stay what they are.
  const narrows = type === 'text/plain' ? !PROGRAM.test(ofUrl) : registered.has('zip') && ZIPPED.test(ofUrl);
  if (ofUrl && type !== 'text/html' && (narrows || registered.has(ofUrl))) return ofUrl;
  const [first = ''] = registered;
  return USUAL[first] ?? first;
}

/** A file's extension is that in its Content-Disposition, or else that of its type, or else that in its URL. */
export function extensionOf({ disposition = '', contentType, ofUrl }: FileHints): string {
  const named = /\.([a-z][a-z\d]{0,9}|7z|3gp)['\s]*$/i.exec(fileNameIn(disposition))?.[1];
  const type = /^\s*([\w.+/-]*)/.exec(contentType?.toLowerCase() ?? '')?.[1] ?? '';
  return (named ?? extensionOfType(type, ofUrl?.toLowerCase()) ?? ofUrl ?? 'bin').toLowerCase();
}
