import { RefusedError, ServiceError } from '@steadfetch/core';
import { freshServices } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { addRun, commit, drain, freshStore, openStore, stored, urls } from './fixture.ts';

test('binary parameters reach Postgres whole, through the replaced `bind` of this version of pg', async () => {
  const { store, sql } = await freshStore();
  await sql(`create procedure steadfetch.echo(bytea, text, text, inout value json default null) language sql
    as $$ select json_build_array(encode($1, 'hex'), $2, $3) $$`);
  const pieces = [Buffer.from([0, 255]), Buffer.alloc(0), Buffer.alloc(100_000, 7)];
  const echo = await store.db.procedure('echo', [pieces, [Buffer.from('é')], null]);
  expect(echo).toEqual([Buffer.concat(pieces).toString('hex'), 'é', null]);
});

test('whatever Postgres refuses is a ServiceError, and a RefusedError only where the page may be the cause', async () => {
  const { store, sql } = await freshStore();
  const { jobs } = await addRun(store, urls(1));
  const raising = (state) =>
    sql(`create or replace function public.fault() returns trigger language plpgsql as $$
           begin raise exception 'its own words' using errcode = '${state}'; end $$;
         create or replace trigger fault before insert on steadfetch.responses for each row execute function public.fault()`);
  const [trigger, constraint, timeout, tempFiles, diskFull, readOnly, serialization] = [
    'P0001',
    '23514',
    '57014',
    '53400',
    '53100',
    '25006',
    '40001',
  ];
  for (const state of [trigger, constraint, timeout, tempFiles, diskFull, readOnly, serialization]) {
    await raising(state);
    const error = await commit(store, stored(jobs[0])).catch((error) => error);
    expect(error).toBeInstanceOf(ServiceError);
    expect(error.message).toMatch(/Postgres.*its own words/);
    const refusal = error instanceof RefusedError ? error.refusal : null;
    expect(refusal, state).toBe([trigger, constraint, timeout, tempFiles].includes(state) ? 'its own words' : null);
  }
  await sql('drop trigger fault on steadfetch.responses');
  await commit(store, stored(jobs[0]));
  expect(await store.progress.run('r')).toMatchObject({ state: 'done', ok: 1, requests: 1 });
});

test.each(['repeatable read', 'serializable'])(
  'counters stay exact where the default isolation is %s',
  async (level) => {
    const { env, sql } = await freshServices();
    await sql(
      `alter database ${new URL(env.DATABASE_URL).pathname.slice(1)} set default_transaction_isolation = '${level}'`,
    );
    const stores = await Promise.all([1, 2, 3].map(() => openStore(env.DATABASE_URL)));
    const { jobs } = await addRun(
      stores[0],
      ['a.test', 'b.test', 'c.test'].flatMap((host) => urls(20, host)),
    );
    await Promise.all(jobs.map((job, i) => drain(stores[i % 3], [job])));
    expect(await stores[0].progress.run('r')).toMatchObject({ state: 'done', ok: 60, requests: 60 });
  },
);
