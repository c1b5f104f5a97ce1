import { exportRuns, runsToExport } from '@steadfetch/admin';
import { EXPORT_FORMATS } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { HttpError, parsed } from '../failure.ts';
import { flag, MEDIA_TYPES, sendDownload } from './download.ts';
import { words } from './schemas.ts';
import { setOf, urlFilter } from './url-filter.ts';

/** It has no `out`, `join` or `files`, since those would name the server's own files. */
const query = z.strictObject({
  format: z.enum(EXPORT_FORMATS).default('jsonl'),
  ...urlFilter.shape,
  fields: words.optional().describe('Only these fields, separated by commas.'),
  rows: words.optional().describe('One row for each item of this list in `data`.'),
  key: words.optional().describe('With `rows`, the fields that identify an item, separated by commas.'),
  changed: flag.describe('`true` gives only what is new, changed, moved, gone or unlisted.'),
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
  const only = setOf({ ...filter, state });
  const runs = (await runsToExport(store, name, { changed, onWarning })).map((run) => ({ ...run, only }));
  return sendDownload(reply, name, format, (stream, signal) =>
    exportRuns(runs, { ...options, onWarning, stream, signal }),
  );
}
