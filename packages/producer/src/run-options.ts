import { urlPatternProblem } from '@steadfetch/config';
import { type CrawlOptions, MOST_PATTERNS, type NamedRunOption, RUN_OPTIONS, UsageError } from '@steadfetch/core';
import { checkChoice, checkCount, checkName } from './checks.ts';

function checkPatterns(value: unknown, name: string): string[] {
  const patterns: unknown = typeof value === 'string' ? [value] : value;
  if (!Array.isArray(patterns) || !patterns.every((pattern) => typeof pattern === 'string'))
    throw new UsageError(`${name} must be a list of patterns, such as ["/docs/*"]`);
  if (patterns.length > MOST_PATTERNS)
    throw new UsageError(
      `${name} has ${patterns.length} patterns, and the limit is ${MOST_PATTERNS}; join some with "*"`,
    );
  for (const pattern of patterns) {
    const problem = urlPatternProblem(pattern);
    if (problem) throw new UsageError(`${name} ${JSON.stringify(pattern.slice(0, 100))} ${problem}`);
  }
  return [...new Set(patterns)];
}

function checked(option: NamedRunOption, value: unknown, name: string): unknown {
  switch (option.type) {
    case 'choice':
      checkChoice(value as string, option.choices, name);
      return value;
    case 'count':
      return checkCount(value as number, option.least, name);
    case 'percentage':
      if (typeof value === 'number' && value >= 0 && value <= 100) return value;
      throw new UsageError(`${name} must be a number from 0 to 100`);
    case 'patterns':
      return checkPatterns(value, name);
    case 'run':
      if (typeof value === 'string') return checkName(value);
      throw new UsageError(`${name} must be the id of a run, as text`);
    case 'switch':
      if (typeof value === 'boolean') return value;
      throw new UsageError(`${name} must be true or false`);
  }
}

/** Picks the run's options out of `given`, where they have the names of `naming`, and checks each. */
export function readRunOptions(given: object, naming: 'key' | 'field'): CrawlOptions {
  const options = RUN_OPTIONS.flatMap((option) => {
    const value = (given as Record<string, unknown>)[option[naming]] ?? undefined;
    return value === undefined ? [] : [[option.key, checked(option, value, option[naming])]];
  });
  return Object.fromEntries(options);
}
