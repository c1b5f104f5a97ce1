import { Writable } from 'node:stream';
import { choicesOf, itemsOf, keysOf, writeResults } from '../src/index.ts';
import { TWO } from './files.ts';

export const result = (changes = {}) => ({
  run_id: 'r',
  url: TWO,
  state: 'ok',
  body: 'page',
  meta: {},
  data: {},
  ...changes,
});

export async function* streamOf(values) {
  yield* values;
}

/** The bytes that an export of these results writes to its stream. */
export async function exportedBytes(results, options = {}) {
  const chunks = [];
  const stream = new Writable({
    write(chunk, _, done) {
      chunks.push(chunk);
      done();
    },
  });
  const rows = (from) => (options.rows ? itemsOf(streamOf(from), options.rows) : streamOf(from));
  const findKeys = () => keysOf(rows(options.surveyed ?? results), options.extracted);
  await writeResults(rows(results), choicesOf(options), findKeys, stream);
  return Buffer.concat(chunks);
}

export const exported = async (results, options = {}) => (await exportedBytes(results, options)).toString();
