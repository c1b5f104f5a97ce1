import type { Status } from '@steadfetch/core';
import { count, plural, table } from './print.ts';

const SHOWN_FIELDS = 30;

/** How many pages have each field, of those that its rule or parser was applied to. */
export function fieldsSection({ fields }: Status): string[] {
  const rows = Object.entries(fields).map(([name, { pages, filled }]) => [name, filled, `of ${plural(pages, 'page')}`]);
  if (rows.length === 0) return [];
  const more = rows.length > SHOWN_FIELDS ? `\n  and ${count(rows.length - SHOWN_FIELDS)} more` : '';
  return [`Fields:\n${table(rows.slice(0, SHOWN_FIELDS), '  ')}${more}`];
}
