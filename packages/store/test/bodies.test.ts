import { expect, test } from 'vitest';
import { digestOf, inlineForm, prune } from '../src/index.ts';
import { addRun, drain, freshStore, resultsOf, stored, urls } from './fixture.ts';

const count = async (sql, table) => (await sql(`select from steadfetch.${table}`)).length;

test('equal bodies are stored once, whichever runs have them, and go with their last result', async () => {
  const { store, sql } = await freshStore();
  for (const name of ['old', 'new'])
    await drain(store, (await addRun(store, urls(3), name)).jobs, (job) => stored(job, job.seq < 3 ? 'shared' : name));
  expect(await count(sql, 'bodies')).toBe(3);

  await sql(`update steadfetch.runs set closed_at = now() - interval '2 days' where name = 'old'`);
  await prune(store.db, { olderThanSeconds: 86_400 });
  expect(await sql('select html from steadfetch.pages order by url')).toEqual(
    ['shared', 'shared', 'new'].map((html) => ({ html })),
  );
  expect(await count(sql, 'bodies')).toBe(2);
  await prune(store.db, { olderThanSeconds: 0 });
  expect([await count(sql, 'bodies'), await count(sql, 'released_bodies')]).toEqual([0, 0]);
});

test('the same bytes keep the text that each page gave them', async () => {
  const { store } = await freshStore();
  const raw = Buffer.from([0xe4]);
  const texts = ['ä', 'д', null];
  const { run, jobs } = await addRun(store, urls(3));
  await drain(store, jobs, (job) => {
    const body = { text: texts[job.seq - 1] && Buffer.from(texts[job.seq - 1]), raw };
    return stored(job, '', {
      response: { digest: digestOf(raw) },
      body: { type: 'inline', form: inlineForm(body), ...body },
    });
  });
  expect(await resultsOf(store, run)).toMatchObject(texts.map((body) => ({ body, body_base64: '5A==' })));
});

test('a plain URL has no row in the backlog or in evidence, and its attempt outlasts its response', async () => {
  const { store, sql } = await freshStore();
  const { run, jobs } = await addRun(store, urls(20));
  expect(await count(sql, 'backlog')).toBe(0);
  await drain(store, jobs);
  const attempts = await sql('select * from steadfetch.attempts order by id');
  expect([await count(sql, 'evidence'), attempts.length]).toEqual([0, 20]);

  await store.revisions.store(run, [{ seq: 1, attempts: 1, state: 'failed', error: 'no price', layer: 'origin' }]);
  await store.runs.retry(run, [1]);
  expect([await count(sql, 'responses'), await sql('select * from steadfetch.attempts order by id')]).toEqual([
    19,
    attempts,
  ]);
});
