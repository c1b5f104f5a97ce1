// The schema's functions, composite types and views. Edit them in place: a change of their checksum installs them anew.
//
// Rows of large tables are found in a lateral subquery and changed by ctid. That leaves the planner one plan, an index
// probe for each row, also on a table that has no statistics or has grown a thousandfold since they were taken.
import archive from '../archive/archive.sql?raw';
import gather from '../copies/gather.sql?raw';
import hiddenCopies from '../copies/hidden.sql?raw';
import moves from '../copies/moves.sql?raw';
import pruneCopies from '../copies/prune.sql?raw';
import recheck from '../copies/recheck.sql?raw';
import reuse from '../copies/reuse.sql?raw';
import copyStates from '../copies/states.sql?raw';
import counts from '../crawl/counts.sql?raw';
import depths from '../crawl/depths.sql?raw';
import leftOut from '../crawl/left-out.sql?raw';
import links from '../crawl/links.sql?raw';
import linksView from '../crawl/links-view.sql?raw';
import redirects from '../crawl/redirects.sql?raw';
import deliveries from '../deliveries/deliveries.sql?raw';
import controls from '../fleet/controls.sql?raw';
import heartbeat from '../fleet/heartbeat.sql?raw';
import robots from '../fleet/robots.sql?raw';
import add from '../ledger/add.sql?raw';
import backlog from '../ledger/backlog.sql?raw';
import cancel from '../ledger/cancel.sql?raw';
import claim from '../ledger/claim.sql?raw';
import claims from '../ledger/commit/claims.sql?raw';
import commit from '../ledger/commit/commit.sql?raw';
import fail from '../ledger/commit/fail.sql?raw';
import restart from '../ledger/commit/restart.sql?raw';
import retry from '../ledger/commit/retry.sql?raw';
import store from '../ledger/commit/store.sql?raw';
import testWrite from '../ledger/commit/test-write.sql?raw';
import wait from '../ledger/commit/wait.sql?raw';
import counters from '../ledger/counters.sql?raw';
import endUrls from '../ledger/end-urls.sql?raw';
import jobs from '../ledger/jobs.sql?raw';
import lanes from '../ledger/lanes.sql?raw';
import locks from '../ledger/locks.sql?raw';
import probes from '../ledger/probes.sql?raw';
import release from '../ledger/release.sql?raw';
import reopen from '../ledger/reopen.sql?raw';
import starved from '../ledger/starved.sql?raw';
import sweep from '../ledger/sweep.sql?raw';
import windows from '../ledger/windows.sql?raw';
import bodies from '../results/bodies.sql?raw';
import changes from '../results/changes.sql?raw';
import evidence from '../results/evidence.sql?raw';
import fields from '../results/fields.sql?raw';
import responses from '../results/responses.sql?raw';
import views from '../results/views.sql?raw';
import revise from '../revisions/revise.sql?raw';
import openRun from '../runs/open-run.sql?raw';
import runState from '../runs/run-state.sql?raw';
import singles from '../runs/singles.sql?raw';
import sessions from '../sessions/sessions.sql?raw';

/** A file comes after those whose types it names, and a view after the functions that it calls. */
export const ROUTINES: string = [
  locks,
  heartbeat,
  counters,
  lanes,
  backlog,
  starved,
  windows,
  claim,
  probes,
  jobs,
  moves,
  changes,
  add,
  claims,
  store,
  fail,
  retry,
  wait,
  restart,
  commit,
  testWrite,
  endUrls,
  cancel,
  release,
  reopen,
  sweep,
  fields,
  bodies,
  responses,
  evidence,
  revise,
  hiddenCopies,
  copyStates,
  gather,
  recheck,
  reuse,
  pruneCopies,
  views,
  depths,
  counts,
  links,
  redirects,
  linksView,
  leftOut,
  sessions,
  archive,
  deliveries,
  openRun,
  runState,
  singles,
  controls,
  robots,
].join('\n');
