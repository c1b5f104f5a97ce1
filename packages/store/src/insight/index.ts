export { type Bucket, fleetTotals, outcomesOverTime, recentRates, routeSpend } from './activity.ts';
export { type Demand, demandOf } from './demand.ts';
export { runTotals } from './totals.ts';
export { listUrls, type UrlGroup, type UrlQuery, type UrlRow, urlGroups } from './urls.ts';
