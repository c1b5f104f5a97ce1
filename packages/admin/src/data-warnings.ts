// What may be wrong with a run's data, although its pages are `ok`.
import type { RunRow } from '@steadfetch/store';

/** The warnings of a summary about empty fields. */
export const dataWarnings = ({ name, fields }: RunRow): string[] =>
  Object.entries(fields)
    .filter(([, { filled }]) => filled === 0)
    .map(
      ([field]) =>
        `the field ${field} is empty on every page; try another rule with \`steadfetch extract ${name} --policy FILE --sample 5\``,
    );
