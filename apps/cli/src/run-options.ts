import { urlPatternProblem } from '@steadfetch/config';
import type { NamedRunOption } from '@steadfetch/core';
import { InvalidArgumentError, Option } from 'commander';
import { percentage, wholeNumber } from './options.ts';

function addPattern(pattern: string, earlier: string[] = []): string[] {
  const problem = urlPatternProblem(pattern);
  if (problem) throw new InvalidArgumentError(`It ${problem}.`);
  return [...earlier, pattern];
}

/** The flag for one of a run's options. */
export function flagFor(option: NamedRunOption): Option {
  const { flag, description } = option;
  switch (option.type) {
    case 'choice':
      return new Option(`${flag} <what>`, description).choices(option.choices);
    case 'count':
      return new Option(`${flag} <n>`, description).argParser(wholeNumber(option.least));
    case 'percentage':
      return new Option(`${flag} <percent>`, description).argParser(percentage);
    case 'run':
      return new Option(`${flag} <run>`, description);
    case 'patterns':
      return new Option(`${flag} <pattern>`, `${description}; may be repeated`).argParser(addPattern);
    case 'switch':
      return new Option(flag, description);
  }
}
