export { type Bucket, fleetTotals, outcomesOverTime, recentRates, routeSpend } from './activity.ts';
export { type Demand, demandOf } from './demand.ts';
export { tallyRun } from './tally.ts';
export { listUrls, type UrlGroup, type UrlQuery, type UrlRow, urlGroups } from './urls.ts';
