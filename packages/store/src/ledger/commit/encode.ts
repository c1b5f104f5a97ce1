// Sorts commits into the lists that the procedure `commit_attempts` takes, one for each small function that it calls.
import { type Checkpoint, retryCheckpointOf } from '@steadfetch/policy';
import type { Pieces } from '../../database/binary-call.ts';
import { safeJson } from '../../database/database.ts';
import type { NewBody } from '../../results/bodies.ts';
import type { Commit, NewEvidence, NewPage } from './commit.ts';

/** In the order of the procedure's parameters. */
const LISTS = [
  'claims',
  'evidence',
  'responses',
  'bodies',
  'records',
  'stored',
  'failed',
  'checkpoints',
  'waiting',
  'laneWaits',
  'sessions',
  'links',
  'redirects',
] as const;

type Lists = Record<(typeof LISTS)[number], object[]>;

function jsonOf(checkpoint: Checkpoint | undefined): string | undefined {
  const json = JSON.stringify(checkpoint);
  return json === '{}' ? undefined : json;
}

/** Such an attempt needs no row of its own, since its response can say all that there is to say of it. */
const isPlainSuccess = ({ attempt, decision, request_url, session_id, session_scope, response_headers }: NewEvidence) =>
  decision === 'stored' && attempt === 1 && !(request_url || session_id || session_scope || response_headers);

/** The page that a commit stores. A rejected page never takes the place of an accepted one. */
export function pageOf({ decision, claim }: Commit): NewPage | undefined {
  if (decision.verb === 'store') return decision.page;
  return decision.verb === 'fail' && !claim.hasResponse ? decision.rejected : undefined;
}

function addClaim(lists: Lists, commit: Commit): void {
  const { claim, decision, spend } = commit;
  const { lane } = decision;
  const elsewhere = lane !== null && lane.host !== claim.host;
  lists.claims.push({
    ticket: claim.ticket,
    step: claim.step,
    run: claim.run,
    seq: claim.seq,
    cancelled: claim.cancelled,
    verb: decision.verb,
    backoff_ms: decision.verb === 'retry' ? decision.waitMs : undefined,
    counted: decision.counted,
    route: spend?.route,
    bytes: spend?.bytes ?? 0,
    cost: spend?.cost ?? 0,
    size: elsewhere ? undefined : (lane?.window ?? undefined),
    good_probe: pageOf(commit)?.goodProbe,
    was_probe: claim.probe,
    needs_intake: elsewhere || decision.verb === 'restart' || pageOf(commit)?.links !== undefined || undefined,
  });
}

function addVerb(lists: Lists, commit: Commit): void {
  const { claim, decision, finalUrl, evidence } = commit;
  const { ticket, run, seq } = claim;
  const { counted } = decision;
  const http_status = evidence?.http_status ?? pageOf(commit)?.response?.http_status;
  if (decision.verb === 'store') {
    lists.stored.push({ run, seq, counted, http_status, size: decision.page.size, redirected: finalUrl !== undefined });
    return;
  }
  const attempted = evidence !== undefined;
  const { layer, error } = evidence ?? {};
  const retry_checkpoint = jsonOf(retryCheckpointOf(decision.checkpoint));
  const common = { run, seq, counted, attempted, http_status, retry_checkpoint };
  if (decision.verb === 'fail' || decision.verb === 'skip') {
    const state = decision.verb === 'fail' ? 'failed' : 'skipped';
    const { ending } = decision;
    const cause = { reason: ending.reason, layer: ending.layer ?? layer, error: ending.error ?? error };
    lists.failed.push({ ...common, ...cause, state, final_url: finalUrl, size: pageOf(commit)?.size });
    return;
  }
  lists.checkpoints.push({ ...common, layer, error, checkpoint: jsonOf(decision.checkpoint) });
  if (decision.verb === 'wait') lists.waiting.push({ ticket, lane: laneOf(commit), to_back: decision.toBack });
}

/** The lane that a commit concerns, as the SQL type `lane_shape`. */
const laneOf = ({ claim, decision: { lane }, laneShape }: Commit): object =>
  lane ? { ...laneShape, host: lane.host, size: lane.window ?? laneShape?.size } : { host: claim.host };

function addRecords(lists: Lists, commit: Commit): void {
  const { claim, decision, finalUrl, evidence, session } = commit;
  const { ticket, run, seq } = claim;
  const { response, body, links } = pageOf(commit) ?? {};
  const inResponse = response && evidence && isPlainSuccess(evidence) ? evidence : undefined;
  if (evidence && !inResponse) lists.evidence.push({ run, seq, ...evidence });
  if (response)
    lists.responses.push({
      run,
      seq,
      accepted: decision.verb === 'store',
      replaces: claim.hasResponse,
      at_ms: evidence?.at_ms,
      http_status: evidence?.http_status,
      final_url: finalUrl,
      form: body?.form,
      charset: body?.charset,
      duration_ms: inResponse?.duration_ms,
      bytes_received: inResponse?.bytes_received,
      route_type: inResponse?.route_type,
      exit: inResponse?.exit,
      ...response,
    });
  if (links) lists.links.push({ run, seq, ...links });
  if (finalUrl && decision.verb !== 'retry' && decision.verb !== 'wait')
    lists.redirects.push({ run, seq, final_url: finalUrl });
  if (session) lists.sessions.push({ run, seq, ...session });
  if (decision.lane?.wait)
    lists.laneWaits.push({ ticket, lane: laneOf(commit), version: commit.version, ...decision.lane.wait });
}

/** Lists each distinct body once, and returns their bytes. Postgres copies one string of bytes less often than an array. */
function addBodies(lists: Lists, commits: Commit[]): Pieces {
  const distinct = new Map<string, { run: number; seq: number; digest: string; body: NewBody }>();
  for (const commit of commits) {
    const { response: { digest } = {}, body } = pageOf(commit) ?? {};
    const { run, seq } = commit.claim;
    if (digest && body && body.type !== 'stored')
      distinct.set(`${digest} ${body.form} ${body.type === 'record' ? run : ''}`, { run, seq, digest, body });
  }
  const pieces: Pieces = [];
  let end = 1;
  const place = (bytes: Buffer | null): [at?: number, size?: number] => {
    if (!bytes) return [];
    pieces.push(bytes);
    end += bytes.length;
    return [end - bytes.length, bytes.length];
  };
  // Two commits that share bodies insert them in the same order, and so cannot deadlock.
  for (const [, { run, seq, digest, body }] of [...distinct].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const { form } = body;
    const [text_at, text_size] = body.type === 'inline' ? place(body.text) : [];
    const [raw_at, raw_size] = body.type === 'inline' ? place(body.raw) : [];
    lists.bodies.push({ digest, form, text_at, text_size, raw_at, raw_size });
    const [at, size] = body.type === 'record' ? place(body.record) : [];
    if (at) lists.records.push({ run, seq, digest, form, at, size });
  }
  return pieces;
}

/** The procedure's parameters: the queue, the lists, and the bodies' bytes. */
export function encode(queue: string, commits: Commit[]): (Pieces | null)[] {
  const lists = Object.fromEntries(LISTS.map((name) => [name, [] as object[]])) as Lists;
  for (const commit of commits) {
    addClaim(lists, commit);
    addVerb(lists, commit);
    addRecords(lists, commit);
  }
  const bytes = addBodies(lists, commits);
  const texts = LISTS.map((name) => (lists[name].length > 0 ? [Buffer.from(safeJson(lists[name]))] : null));
  return [[Buffer.from(queue)], ...texts, bytes];
}
