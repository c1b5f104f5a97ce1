export { Additions } from './additions.ts';
export { checkChoice, checkCount } from './checks.ts';
export { checkName, findRun, type Plan, planRun } from './opening.ts';
export { Producer } from './producer.ts';
export { hostPattern, normalised, Steering } from './steering.ts';
