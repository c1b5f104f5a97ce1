export { setOfFilter, type UrlSet } from '../results/filter.ts';
export * from './activity.ts';
export { type Demand, demandOf } from './demand.ts';
export * from './hosts.ts';
export { runTotals } from './totals.ts';
export * from './urls.ts';
