export { adjustPace } from './adjust.ts';
export { pauseFloorSeconds } from './setback.ts';
export type { Incident, Pace, Sample } from './types.ts';
