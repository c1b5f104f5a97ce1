// What the gate is told of a request: about its host, its run and its exit.
import type { PermitReport } from '@steadfetch/gate';
import { type Fault, quotaOf, type Redirect, type Success } from '@steadfetch/policy';
import type { Runtime } from '../process/runtime.ts';
import type { Attempt } from './attempt.ts';
import type { Sent } from './round-trip.ts';

/** The report that goes with a permit as it is given back. */
export function reportOf({ history, inBrowser }: Attempt, outcome: Sent<Success | Fault | Redirect>): PermitReport {
  const { request, reply, durationMs } = outcome.roundTrip;
  const { purpose } = request;
  const answer = reply.type === 'answer' ? reply : null;
  // A rendered page makes more requests before it is judged, and the gate must not hold those back for its verdict.
  const later = purpose === 'page_to_check' && outcome.type !== 'redirect' && !inBrowser ? 'later' : null;
  const report: PermitReport = {
    host: 'healthy',
    run: outcome.type === 'success' && purpose === 'page' ? 'healthy' : later,
    exit: 'answered',
    error: null,
    layer: null,
    hint: null,
    waitMs: 0,
    refusals: history.refusals ?? 0,
    status: outcome.type === 'fault' ? (outcome.treatedAs ?? undefined) : answer?.status,
    latencyMs: answer && purpose !== 'robots' ? durationMs : undefined,
    quota: (answer && quotaOf(answer, Date.now())) ?? undefined,
  };
  if (outcome.type === 'success') return report;
  // A host that redirects to itself has not yet shown that it can serve a page.
  if (outcome.type === 'redirect') return { ...report, host: outcome.url.host === request.url.host ? null : 'healthy' };

  const { remedy, host, exit, error, layer, hint, waitMs } = outcome;
  const fault = { ...report, host, exit, error, layer, hint, waitMs };
  const failed = host === 'failure' || host === 'own_failure';
  if (purpose === 'resource') return fault;
  if (purpose === 'webhook') return { ...fault, host: failed ? null : host };
  if (purpose !== 'robots') return { ...fault, run: purpose === 'page' ? outcome.run : later };
  return { ...fault, host: failed && remedy.type !== 'retry' ? null : host, error: `robots.txt: ${error}` };
}

/** Tells the run's own breaker what became of a `page_to_check`, now that it has been read. */
export async function reportCheck({ gate }: Runtime, outcome: Sent<Success<unknown> | Fault>): Promise<void> {
  const { permit, request } = outcome.roundTrip;
  const checked = request.purpose === 'page_to_check';
  if (checked && outcome.type === 'fault') return gate.reportRun(permit, outcome);
  // Good news need not be waited for. The call fails only when this process stops during an outage of Redis.
  gate.reportRun(permit, { run: checked ? 'healthy' : null }).catch(() => {});
}

/** An answer over one exit settles that those which were silent on the URL's earlier attempts were at fault. */
export async function judgeExits(
  { runtime, history }: Attempt,
  outcome: Sent<Success | Fault | Redirect>,
): Promise<void> {
  const { exits, gate } = runtime;
  const { permit, route } = outcome.roundTrip;
  const { exit } = permit.ask;
  const verdict = outcome.type === 'fault' ? outcome.exit : 'answered';
  if (verdict) exits.noteAnswering(exit, verdict === 'answered');
  if (verdict !== 'answered' || outcome.type === 'redirect' || route.gateway || !history.suspects) return;
  for (const suspect of route.exits.filter(({ id }) => id !== exit.id && history.suspects?.includes(id))) {
    await gate.blame(permit, suspect, 'it hung up or stayed silent, while another proxy got an answer');
  }
}
