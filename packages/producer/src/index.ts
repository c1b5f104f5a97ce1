export { Additions } from './additions.ts';
export { applyPolicy } from './apply.ts';
export { checkChoice, checkCount } from './checks.ts';
export { hostPattern, normalised } from './filters.ts';
export { checkName, findRun, type Plan, planRun } from './opening.ts';
export { Producer } from './producer.ts';
export { Steering } from './steering.ts';
