import { EXPORT_FORMATS, type ExportFormat, type ExportOptions, UsageError } from '@steadfetch/core';
import { prepareFolder } from './body-files.ts';
import { targetOf } from './destination.ts';
import { BODY_FIELDS } from './result-fields.ts';

export type Format = ExportFormat | 'tsv';

/** What decides the bytes of an export and where they go, once the defaults are filled in. */
export interface Choices extends Pick<ExportOptions, 'rows' | 'files' | 'changed'> {
  format: Format;
  fields: string[];
  /** Empty where items have no identity. */
  key: string[];
  /** Undefined where the export goes to a stream. */
  file: string | undefined;
}

/** The name in `out` decides, and `format` where it does not. */
function formatOf({ format = 'jsonl', out = '' }: ExportOptions): Format {
  if (!EXPORT_FORMATS.includes(format))
    throw new UsageError(`--format ${format} is not known; use parquet, jsonl or csv`);
  const ending = /\.(\w+?)(?:\.gz)?$/.exec(out.toLowerCase())?.[1] ?? '';
  if (/^(?:xlsx?|ods|xml|html|sqlite|db|zip|zst|bz2|xz)$/.test(ending)) {
    throw new UsageError(
      `--out ${out}: .${ending} is not written; use .csv, which spreadsheets open, .jsonl or .parquet`,
    );
  }
  if (ending === 'csv' || ending === 'tsv' || ending === 'parquet') return ending;
  return ending === 'jsonl' || ending === 'ndjson' ? 'jsonl' : format;
}

const namesOf = (names: string[]): string[] => [...new Set(names.map((name) => name.trim()).filter(Boolean))];

export function choicesOf(options: ExportOptions): Choices {
  const { out, rows, files, changed, fields = [] } = options;
  const format = formatOf(options);
  if (format === 'parquet' && /\.gz$/i.test(out ?? ''))
    throw new UsageError(`--out ${out}: Parquet is compressed already, and would not open as .gz; leave .gz out`);
  if (rows === '') throw new UsageError('--rows needs the name of a list in data, such as --rows items');
  if (files === '') throw new UsageError('--files needs a folder, such as --files pages');
  const key = namesOf(typeof options.key === 'string' ? options.key.split(',') : (options.key ?? []));
  if (options.key !== undefined && key.length === 0)
    throw new UsageError('--key needs a field of the items, such as --key id');
  if (key.length > 0 && rows === undefined)
    throw new UsageError(
      '--key identifies the items of a list; add --rows and the name of that list, such as --rows items',
    );
  const comparesItems = key.length > 0 && changed;
  if (comparesItems && options.join !== undefined)
    throw new UsageError('--changed --key compares the items of all pages, so --join cannot choose some; leave it out');
  const earlier = fields.find((name) => name.trim().startsWith('was.'));
  if (earlier && rows !== undefined && !comparesItems)
    throw new UsageError(
      `--fields: "${earlier}" needs to know which earlier item a row was; add --changed and --key FIELD`,
    );
  return {
    format,
    key,
    fields: namesOf(fields),
    file: out === '-' || out === '/dev/stdout' ? undefined : out,
    rows,
    files,
    changed,
  };
}

/** Whether each line is a whole result, which takes no list of columns. */
export const isWhole = ({ format, fields, rows }: Choices): boolean =>
  format === 'jsonl' && fields.length === 0 && rows === undefined;

/** Whether the export has `body` or `body_base64`. */
export const showsBodies = (choices: Choices): boolean =>
  isWhole(choices) || choices.fields.some((name) => BODY_FIELDS.includes(name.replace(/^result\./, '')));

/** Refuses a file or a folder that could not be written, before any work is done for it. */
export async function checkOutput({ format, file, files }: Choices, stream: object): Promise<void> {
  if (format === 'parquet' && file === undefined && 'isTTY' in stream && stream.isTTY)
    throw new UsageError('Parquet is not text, and would garble the terminal; add --out NAME.parquet');
  // The folder comes first, since the file may be inside it.
  if (files !== undefined) await prepareFolder(files);
  if (file !== undefined) await targetOf(file);
}
