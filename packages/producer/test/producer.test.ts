import { Outage } from '@steadfetch/core';
import { Store } from '@steadfetch/store';
import { freshServices } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { Producer, planRun } from '../src/index.ts';

const records = (from, to) =>
  Array.from({ length: to - from }, (_, i) => ({
    type: 'record',
    place: '',
    record: { url: `http://a.test/${from + i}` },
  }));

async function start(options = {}) {
  const { env, sql } = await freshServices();
  const store = await Store.open(env.DATABASE_URL);
  onTestFinished(() => store.close());
  const warnings = [];
  const log = { info() {}, warn: (fields) => warnings.push(fields.cause) };
  const producer = await Producer.open(await planRun(store, { run: 'r' }, {}), false, {
    store,
    postgres: new Outage('Postgres', log),
    signal: new AbortController().signal,
    dispatch: async () => {},
    onRejected() {},
    onWarning() {},
    ...options,
  });
  const add = (source) => producer.add(source()).finally(() => producer.close());
  const total = async () => (await store.runs.find('r')).total;
  return { store, sql, producer, add, total, warnings };
}

test('URLs are stored in order and once, a slow source is not kept waiting, and a fast one is held back', async () => {
  const { sql, producer, add, total } = await start();
  await add(async function* () {
    yield records(0, 3);
    await expect.poll(total).toBe(3);
    yield records(0, 4500);
    expect(producer.intake.added).toBeGreaterThanOrEqual(1997);
  });
  expect(producer.intake).toMatchObject({ added: 4500, duplicates: 3 });
  expect(await sql("select seq from steadfetch.urls where url <> 'http://a.test/' || seq - 1")).toEqual([]);
});

test('it waits while Postgres refuses URLs, says so once, and loses none', async () => {
  const { sql, add, total, warnings } = await start();
  await sql('alter table steadfetch.urls add constraint closed check (false)');
  const adding = add(async function* () {
    yield records(0, 10);
  });
  await expect.poll(() => warnings).toHaveLength(1);
  await sql('alter table steadfetch.urls drop constraint closed');
  await adding;
  expect(await total()).toBe(10);
  expect(warnings).toEqual([expect.stringContaining('"closed"')]);
});

test('a failure reaches the reader, and nothing is written after it', async () => {
  const { add, total } = await start({ dispatch: () => Promise.reject(new Error('no queue')) });
  const adding = add(async function* () {
    yield records(0, 6000);
  });
  await expect(adding).rejects.toThrow('no queue');
  expect(await total()).toBe(2000);
});

test('a run that is cancelled under its producer takes no more URLs', async () => {
  const { store, producer, add, total } = await start();
  await add(async function* () {
    yield records(0, 3);
    await expect.poll(total).toBe(3);
    await store.runs.changeState(producer.run, ['running'], 'cancelled');
    yield records(3, 6);
  });
  expect(await store.runs.find('r')).toMatchObject({ state: 'cancelled', total: 3 });
});
