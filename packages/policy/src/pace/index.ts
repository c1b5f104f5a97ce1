// The pace controller learns a host's limit from its refusals, much as TCP finds a link's bandwidth. A refusal lowers
// the estimate to the mean rate that was accepted (estimate.ts), and good answers raise the rate again (increase.ts).
// Refusals in a row may be one broken page and no limit at all, which streak.ts tells apart.
export { adjustPace } from './adjust.ts';
export { pauseFloorSeconds } from './streak.ts';
export type { Incident, Pace, Sample } from './types.ts';
