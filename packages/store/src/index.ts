export { type Addition, additionOf, type ListedRecord, laneShape } from './addition.ts';
export type { Copy, CopyState } from './copies/copies.ts';
export type { CrawlBounds, StoredLinks } from './crawl/crawls.ts';
export {
  groupLinks,
  includeName,
  type LinkCounts,
  type LinkGroup,
  NEXT_PAGE,
  type PageLinks,
  ruleName,
  ungroupLinks,
} from './crawl/link-groups.ts';
export { safeJson } from './database/database.ts';
export type { Controls, HeartbeatReply, Hold, RunControls } from './fleet/fleet.ts';
export type { RobotsKey, RobotsLease, RobotsReading } from './fleet/hosts.ts';
export type { Claim } from './ledger/claims.ts';
export type {
  ClaimId,
  Commit,
  Filled,
  NewEvidence,
  NewPage,
  NewResponse,
  SessionUpdate,
  Spend,
} from './ledger/commit/commit.ts';
export { pageOf } from './ledger/commit/encode.ts';
export type { Committed } from './ledger/ledger.ts';
export * from './reports/index.ts';
export type { LaneRow, RunRow } from './reports/progress.ts';
export { type ArchivedBody, type Body, digestOf, inlineForm, type NewBody, recordForm } from './results/bodies.ts';
export { reuseOf, rulesHashOf } from './reuse.ts';
export type { Revision, StoredDetails } from './revisions/revisions.ts';
export { type Pruned, type PruneOptions, prune, unusedQueues } from './runs/prune.ts';
export type { FoundRun } from './runs/runs.ts';
export { baselineAfter } from './runs/series.ts';
export { Store } from './store.ts';
