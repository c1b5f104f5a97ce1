// What may be wrong with a run's data, although its pages are `ok`.
import type { RunRow } from '@steadfetch/store';

const count = (pages: number): string => pages.toLocaleString('en');

/** The warnings of a summary about empty fields, and about hooks that came from a worker and not from the run. */
export function dataWarnings({ name, ok, fields, worker_hooks }: RunRow): string[] {
  const empty = Object.entries(fields).filter(([, { filled }]) => filled === 0);
  const warnings = empty.map(
    ([field]) =>
      `the field ${field} is empty on every page; try another rule with \`steadfetch extract ${name} --policy FILE --sample 5\``,
  );
  for (const [hook, { over_rules }] of Object.entries(worker_hooks)) {
    if (over_rules > 0)
      warnings.push(
        `a worker's ${hook} hook was applied over the run's own rules on ${count(over_rules)} of its pages`,
      );
  }
  const hooked = worker_hooks.extract?.pages ?? ok;
  if (hooked < ok) {
    warnings.push(
      `a worker's extract hook read only ${count(hooked)} of ${count(ok)} pages; name a parser in the policy, which every worker must then have`,
    );
  }
  return warnings;
}
