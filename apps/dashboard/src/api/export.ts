import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { exportRuns, runsToExport } from '@steadfetch/admin';
import { EXPORT_FORMATS, type ExportFormat } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { HttpError, parsed } from '../failure.ts';
import { words } from './schemas.ts';
import { setOf, urlFilter } from './url-filter.ts';

const MEDIA_TYPES: Record<ExportFormat, string> = {
  jsonl: 'application/x-ndjson',
  csv: 'text/csv; charset=utf-8',
  parquet: 'application/vnd.apache.parquet',
};

/** As a flag does, the bare name turns it on: `?unique`. */
const flag = z.stringbool({ truthy: ['true', '1', ''], falsy: ['false', '0'] }).optional();

/** It has no `out`, `join` or `files`, since those would name the server's own files. */
const query = z.strictObject({
  format: z.enum(EXPORT_FORMATS).default('jsonl'),
  ...urlFilter.shape,
  fields: words.optional().describe('Only these fields, separated by commas.'),
  rows: words.optional().describe('One row for each item of this list in `data`.'),
  key: words.optional().describe('With `rows`, the fields that identify an item, separated by commas.'),
  changed: flag.describe('`true` gives only what is new, changed or gone since the earlier run.'),
  unique: flag.describe('`true` leaves out each page that is a copy of an earlier one.'),
});

export const EXPORT = {
  id: 'export',
  method: 'GET',
  path: '/api/runs/{run}/export',
  summary:
    'Stream what the export command writes, of a run or a pattern. A failure after the first byte breaks the connection.',
  input: query,
  output: Object.values(MEDIA_TYPES),
} as const;

export async function sendExport(client: Client, name: string, given: unknown, reply: FastifyReply): Promise<unknown> {
  const { format, state, fields, rows, key, changed, unique, ...filter } = parsed(query, given);
  const [narrowing] = Object.keys(filter);
  if (changed && narrowing)
    throw new HttpError(
      400,
      `changed cannot be combined with ${narrowing}, since the pages that are gone are not in this run`,
    );
  const { store, log } = client.context;
  const options = { format, state, fields: fields?.split(','), rows, key: key?.split(','), changed, unique };
  const onWarning = (message: string): void => log.warn({ run_id: name }, message);
  const left = new AbortController();
  reply.raw.once('close', () => left.abort());
  const only = setOf({ ...filter, state });
  const runs = (await runsToExport(store, name, onWarning)).map((run) => ({ ...run, only }));
  const stream = new PassThrough();
  exportRuns(runs, { ...options, onWarning, stream, signal: left.signal }).then(
    () => stream.end(),
    (error) => (left.signal.aborted ? stream.end() : stream.destroy(error)),
  );
  // The headers wait for the first byte, so that an error until then is answered with its own status.
  await once(stream, 'readable');
  const file = `${name.replace(/[^\w.-]+/g, '_')}.${format}`;
  return reply.type(MEDIA_TYPES[format]).header('content-disposition', `attachment; filename="${file}"`).send(stream);
}
