// Compares a run's items with those of its pages' last good copies, by key, across all pages.
//
// A set of pages stands for one table: of the items with one key, it has the first in the newest run. The changes are the
// difference between the table of the copies and the table that the next run will find, so none is lost or told twice.
import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '@steadfetch/core';
import { DigestSet } from './digest-set.ts';
import { type Item, keyOf } from './item-keys.ts';
import { ItemTable } from './item-table.ts';
import { itemsIn } from './items.ts';
import type { ExportRow } from './result-fields.ts';

/** A page's last good copy. `Place` says where its result can be found. */
export interface EarlierPage<Place> {
  url: string;
  data: JsonObject;
  meta: JsonObject;
  /** The id of the run that fetched it. */
  run: number;
  /** The run has learnt nothing of the page, so the copy's items are still taken to be there. */
  stands: boolean;
  place: Place;
}

export interface ItemComparison<Place> {
  list: string;
  key: string[];
  /** Each run's copies come in the order of its input. */
  earlier: AsyncIterable<EarlierPage<Place>>;
  /** The run's own items. */
  items: AsyncIterable<ExportRow>;
  resultsAt(places: Place[]): Promise<ExportRow[]>;
}

type EarlierItem<Place> = Item & Pick<EarlierPage<Place>, 'run' | 'place'>;
type ItemChange = Pick<ExportRow, 'change' | 'changed' | 'was'>;

/** How many items of copies get their pages' results at once. */
const BATCH = 200;

/** An item with no key is known by all of its fields. It can be new or gone, but never changed. */
const identityOf = (item: Item, key: string[]): string => keyOf(item, key) ?? JSON.stringify(item.data);

function changeOf(item: Item, before: Item | undefined): ItemChange | null {
  if (!before) return { change: 'new', changed: true, was: undefined };
  return isDeepStrictEqual(item.data, before.data) ? null : { change: 'changed', changed: true, was: before.data };
}

/** Makes rows of the items of copies, leaving out those for which `changeIn` gives null. */
async function* rowsOf<Place>(
  items: Iterable<EarlierItem<Place>>,
  changeIn: (item: Item) => ItemChange | null,
  resultsAt: ItemComparison<Place>['resultsAt'],
): AsyncGenerator<ExportRow> {
  const batch: EarlierItem<Place>[] = [];
  async function* flush(): AsyncGenerator<ExportRow> {
    const changes = batch.splice(0).flatMap((item) => {
      const change = changeIn(item);
      return change ? [{ item, change, at: JSON.stringify(item.place) }] : [];
    });
    // The tables are read synchronously, so a server's other requests need a turn.
    if (changes.length === 0) return setImmediate();
    const places = new Map(changes.map(({ at, item }) => [at, item.place]));
    const results = await resultsAt([...places.values()]);
    const pages = new Map([...places.keys()].map((at, index) => [at, results[index] as ExportRow]));
    for (const { item, change, at } of changes)
      yield { ...(pages.get(at) as ExportRow), data: item.data, meta: item.meta, page_url: item.page_url, ...change };
  }
  for (const item of items) if (batch.push(item) === BATCH) yield* flush();
  yield* flush();
}

/** The new and changed items, and then the gone ones with the values that they last had. */
export async function* changedItems<Place>(comparison: ItemComparison<Place>): AsyncGenerator<ExportRow> {
  const { list, key, resultsAt } = comparison;
  const [before, standing] = [new ItemTable<EarlierItem<Place>>(), new ItemTable<EarlierItem<Place>>()];
  try {
    for await (const { url, data: page, meta, run, stands, place } of comparison.earlier) {
      for (const data of itemsIn(page, list)) {
        const item = { data, meta, page_url: url, run, place };
        const identity = identityOf(item, key);
        for (const table of stands ? [before, standing] : [before])
          table.put(identity, item, (other) => run > other.run);
      }
    }

    const seen = new DigestSet();
    for await (const item of comparison.items) {
      const identity = identityOf(item, key);
      if (!seen.add(identity)) continue;
      standing.take(identity);
      const change = changeOf(item, before.take(identity));
      if (change) yield { ...item, ...change };
    }

    yield* rowsOf(standing.rest(), (item) => changeOf(item, before.take(identityOf(item, key))), resultsAt);
    yield* rowsOf(before.rest(), ({ data }) => ({ change: 'gone', changed: null, was: data }), resultsAt);
  } finally {
    before.close();
    standing.close();
  }
}
