// The schema's functions, composite types and views. Edit them in place: a change of their checksum installs them anew.
//
// Rows of large tables are found in a lateral subquery and changed by ctid. That leaves the planner one plan, an index
// probe for each row, also on a table that has no statistics or has grown a thousandfold since they were taken.
export { default as add } from './add.sql?raw';
export { default as archive } from './archive.sql?raw';
export { default as cancel } from './cancel.sql?raw';
export { default as changes } from './changes.sql?raw';
export { default as claim } from './claim.sql?raw';
export { default as commit } from './commit.sql?raw';
export { default as controls } from './controls.sql?raw';
export { default as counters } from './counters.sql?raw';
export { default as deliveries } from './deliveries.sql?raw';
export { default as endUrls } from './end-urls.sql?raw';
export { default as expressions } from './expressions.sql?raw';
export { default as heartbeat } from './heartbeat.sql?raw';
export { default as jobs } from './jobs.sql?raw';
export { default as lanes } from './lanes.sql?raw';
export { default as links } from './links.sql?raw';
export { default as locks } from './locks.sql?raw';
export { default as openRun } from './open-run.sql?raw';
export { default as previousRelease } from './previous-release.sql?raw';
export { default as probes } from './probes.sql?raw';
export { default as redirects } from './redirects.sql?raw';
export { default as release } from './release.sql?raw';
export { default as retry } from './retry.sql?raw';
export { default as returnToBacklog } from './return.sql?raw';
export { default as revisions } from './revisions.sql?raw';
export { default as robots } from './robots.sql?raw';
export { default as runState } from './run-state.sql?raw';
export { default as sessions } from './sessions.sql?raw';
export { default as sweep } from './sweep.sql?raw';
export { default as testWrite } from './test-write.sql?raw';
export { default as types } from './types.sql?raw';
export { default as views } from './views.sql?raw';
