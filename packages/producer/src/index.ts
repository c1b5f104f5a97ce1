export { Additions } from './additions.ts';
export { checkChoice, checkCount, checkScope } from './checks.ts';
export { checkMatches, findRun, type Plan, planRun } from './opening.ts';
export { Producer } from './producer.ts';
export { changeWarnings, checkRoutesKept } from './replacement.ts';
export { reshape, unmatchedWarning } from './reshape.ts';
export { readsDifferently, staleDataWarnings } from './stale-data.ts';
export { checkSentPolicy, MOST_SUBMITTED_URLS, parseSubmission } from './submission.ts';
