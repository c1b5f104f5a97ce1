// Drives the ledger with random operations, and holds its counters and backlogs to what its rows say.
import { FLEET_QUEUE } from '@steadfetch/core';
import { expect, test } from 'vitest';
import { prune } from '../src/index.ts';
import { additions, attempted, failed, freshStore, stored, unattempted, WORKER } from './fixture.ts';

const HOSTS = ['a.test', 'b.test', 'one.c.test', 'two.c.test'];

/** Queries that must find no row at any moment. */
const FAULTS = {
  "a run's counters": `
    select from steadfetch.runs r where (total, ok, failed, skipped, requests, claimed, queued) <> (
      select count(*)::int, count(*) filter (where state = 'ok')::int, count(*) filter (where state = 'failed')::int,
        count(*) filter (where state = 'skipped')::int, sum(attempts),
        (select count(*)::int from steadfetch.claims where not cancelled),
        (select count(*)::int from steadfetch.claims where not cancelled and due_at is null)
      from steadfetch.urls)`,
  "a lane's counters": `
    select from steadfetch.lanes l, steadfetch.counters_of(l.id) c
    where live <> (pending > 0) or pending <> (select count(*) from steadfetch.urls where lane = l.id and state = 'pending')`,
  "a URL's place": `
    select from steadfetch.urls u
    where (select count(*) from steadfetch.backlog_of(u.lane) where seq = u.seq)
        + (select count(*) from steadfetch.open_claims where seq = u.seq and not cancelled)
      <> (state = 'pending' and (session is null or seq = (select head from steadfetch.sessions where id = u.session)))::int`,
  "a URL's evidence": `
    select from steadfetch.urls u where attempts <> (select count(*) from steadfetch.attempts where position = u.seq)`,
  "a page's body": `select from steadfetch.results where state = 'ok' and body is null`,
};
const ALL_FAULTS = Object.entries(FAULTS)
  .map(([name, query]) => `select $$${name}$$ as fault where exists (${query})`)
  .join(' union all ');

function dice(seed) {
  let state = seed;
  const below = (most) => {
    state = (Math.imul(state, 1_103_515_245) + 12_345) >>> 0;
    return (state >>> 8) % most;
  };
  return { below, pick: (items) => items[below(items.length)] };
}

test.each([1, 2, 3])('no order of commits, cancels and retries loses or miscounts a URL (seed %i)', async (seed) => {
  const { store, sql } = await freshStore();
  const { below, pick } = dice(seed);
  const run = await store.runs.open({ name: 'r', policy: {}, options: {}, own: false, producer: 'p' });
  const jobs = [];
  let added = 0;
  const take = (work) => jobs.push(...(work?.jobs ?? []));
  const anyJob = () => jobs.splice(below(jobs.length), 1)[0];
  const record = () => ({
    url: `http://${pick(HOSTS)}/${added++}`,
    priority: pick([0, 0, 0, 5]),
    session: pick([undefined, undefined, undefined, 's']),
  });
  const elsewhere = { lane: { host: 'd.test', window: 2, wait: null } };
  const answers = [
    (job, fields) => stored(job, pick(['same', job.url]), {}, fields),
    (job, fields) => failed(job, fields),
    (job, fields) => attempted(job, { verb: 'retry', waitMs: 60_000 }, fields),
    (job, fields) => attempted(job, { verb: 'wait' }, fields),
    (job) => ({ ...unattempted(job, { verb: 'wait', ...elsewhere }), laneShape: { gate: 'd.test', size: 2 } }),
  ];

  /** Does as a worker does: reads the claim, and commits after `meanwhile`. */
  async function work(answer, meanwhile = () => {}) {
    const job = anyJob();
    const claim = job && (await store.claims.read(job.ticket));
    if (!claim) return;
    await meanwhile();
    const commit = answer(
      { ...job, step: claim.step, hasResponse: claim.has_response },
      { attempt: claim.attempts + 1 },
    );
    const { work, applied } = await store.ledger.commit(FLEET_QUEUE, [commit]);
    if (applied.get(job.ticket)?.decision.verb === 'retry') jobs.push(job);
    take(work);
  }
  const steps = [
    ...Array(6).fill(() => work(pick(answers))),
    () => work(pick(answers), () => store.runs.cancelUrls(run, pick(HOSTS))),
    async () => take((await store.runs.add('p', additions(Array.from({ length: 6 }, record)))).work),
    () => jobs.length > 0 && store.claims.release([anyJob().ticket]),
    () => store.runs.retry(run, [1 + below(added), 1 + below(added), 1 + below(added)]),
    () =>
      store.ledger.failHost(run, pick(HOSTS), pick(['', 'x']), { reason: 'circuit_open', layer: null, error: null }),
    () => store.ledger.sweep(FLEET_QUEUE, 1e9),
    async () => take(await store.ledger.refill(FLEET_QUEUE)),
  ];
  await steps[7]();
  for (let turn = 0; turn < 200; turn++) {
    await Promise.all([store.runs.renew('p'), store.fleet.heartbeat(WORKER)]);
    await pick(steps)();
    expect(await sql(ALL_FAULTS), `turn ${turn}`).toEqual([]);
  }

  await store.runs.close('p', true);
  for (take(await store.ledger.refill(FLEET_QUEUE)); jobs.length > 0; ) await work(answers[0]);
  expect([await sql(ALL_FAULTS), await store.progress.run('r')]).toMatchObject([[], { state: 'done', total: added }]);
  await prune(store.db, { olderThanSeconds: 0 });
  expect(await sql('select from steadfetch.bodies union all select from steadfetch.lane_counters')).toEqual([]);
});
