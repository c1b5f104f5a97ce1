// A program in JavaScript gets no help from the types, so what it passes is checked.
import { LARGEST_COUNT, UsageError } from '@steadfetch/core';

const LONGEST_NAME = 200;

export function checkName(name: unknown): string {
  if (name === '.' || name === '..')
    throw new UsageError(
      `a run's id cannot be "${name}", because it could not be part of the dashboard's URLs; choose another`,
    );
  if (typeof name === 'string' && name.length <= LONGEST_NAME && /^[^\p{Cc}\p{Cs}]+$/u.test(name) && name.trim())
    return name;
  throw new UsageError(
    `a run's id is text of 1 to ${LONGEST_NAME} characters with no control character, such as "shop-2026-03"`,
  );
}

export function checkCount<Count extends number | undefined>(value: Count, least: number, name: string): Count {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= LARGEST_COUNT)) return value;
  throw new UsageError(
    `${name} is ${typeof value === 'string' ? `the text "${value}"` : value}; give a whole number from ${least} to ${LARGEST_COUNT}`,
  );
}

export function checkChoice(value: string | undefined, choices: readonly string[], name: string): void {
  if (value !== undefined && !choices.includes(value))
    throw new UsageError(`${name} is "${value}"; use one of ${choices.join(', ')}`);
}

/** A misspelt scope must not be taken for all runs. */
export function checkScope(scope: unknown): void {
  const [[key, value] = [], ...more] = typeof scope === 'object' ? Object.entries(scope ?? {}) : [];
  const named = typeof value === 'string' && (key === 'run' || key === 'host' || key === 'route');
  if (more.length === 0 && (named || (key === 'all' && value === true))) return;
  throw new UsageError('give exactly one of { run }, { host }, { route } and { all: true }');
}
