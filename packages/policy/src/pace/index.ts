export { adjustPace } from './adjust.ts';
export type { Incident, Pace, Sample } from './types.ts';
