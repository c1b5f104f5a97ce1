// What may be wrong with a run's data, although its pages are `ok`.
import { counted } from '@steadfetch/policy';
import type { RunRow } from '@steadfetch/store';

/** The warnings of a summary about fields that are empty, or cannot be read. */
export function dataWarnings({ name, fields, unreadable }: RunRow): string[] {
  const trial = `\`steadfetch extract ${name} --policy FILE --sample 5\``;
  const empty = Object.entries(fields)
    .filter(([field, { filled }]) => filled === 0 && !unreadable.some((other) => other.field === field))
    .map(([field]) => `the field ${field} is empty on every page; try another rule with ${trial}`);
  const values = unreadable
    .filter(({ pages }) => pages > 0)
    .map(
      ({ field, pages, example }) =>
        `the field ${field} is null where its value cannot be read, on ${counted(pages, 'page')}, as in ${JSON.stringify(example)}; try a locale or a match with ${trial}`,
    );
  const scans = unreadable
    .filter(({ no_text }) => no_text > 0)
    .map(
      ({ field, no_text }) =>
        `the field ${field} is null in ${counted(no_text, 'document')} with no text layer; a scan needs OCR, which steadfetch does not do`,
    );
  return [...empty, ...values, ...scans];
}
