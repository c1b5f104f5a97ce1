export { type Addition, additionOf, keyOf, type ListedRecord, laneShape } from './addition.ts';
export type { ArchivedBody } from './bodies.ts';
export type {
  Body,
  Commit,
  EvidenceRecord,
  LaneUpdate,
  Next,
  PageLinks,
  RecordToArchive,
  SessionUpdate,
  Spend,
  StoredPage,
  Tally,
} from './commit.ts';
export type { CrawlBounds, StoredLinks } from './crawls.ts';
export { safeJson } from './database.ts';
export type { Controls, HeartbeatReply, Hold, RunControls } from './fleet.ts';
export type { RobotsKey, RobotsLease, RobotsReading } from './hosts.ts';
export * from './insight/index.ts';
export type { Claim, Committed, EarlierPage } from './ledger.ts';
export {
  groupLinks,
  includeName,
  type LinkCounts,
  type LinkGroup,
  NEXT_PAGE,
  ruleName,
  ungroupLinks,
} from './link-groups.ts';
export type { LaneRow, RunRow } from './progress.ts';
export { type Pruned, prune, unusedQueues } from './prune.ts';
export type { Revision, StoredDetails } from './revisions.ts';
export type { FoundRun } from './runs.ts';
export { Store } from './store.ts';
