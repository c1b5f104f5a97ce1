import { once } from 'node:events';
import { PassThrough, type Writable } from 'node:stream';
import type { ExportFormat } from '@steadfetch/core';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';

export const MEDIA_TYPES: Record<ExportFormat, string> = {
  jsonl: 'application/x-ndjson',
  csv: 'text/csv; charset=utf-8',
  parquet: 'application/vnd.apache.parquet',
};

/** As a flag does, the bare name turns it on: `?unique`. */
export const flag = z.stringbool({ truthy: ['true', '1', ''], falsy: ['false', '0'] }).optional();

/** Answers with what `write` writes, as a file. Its signal is aborted when the client leaves. */
export async function sendDownload(
  reply: FastifyReply,
  name: string,
  format: ExportFormat,
  write: (stream: Writable, signal: AbortSignal) => Promise<unknown>,
): Promise<unknown> {
  const left = new AbortController();
  reply.raw.once('close', () => left.abort());
  const stream = new PassThrough();
  write(stream, left.signal).then(
    () => stream.end(),
    (error) => (left.signal.aborted ? stream.end() : stream.destroy(error)),
  );
  // The headers wait for the first byte, so that an error until then is answered with its own status.
  await once(stream, 'readable');
  const file = `${name.replace(/[^\w.-]+/g, '_')}.${format}`;
  return reply.type(MEDIA_TYPES[format]).header('content-disposition', `attachment; filename="${file}"`).send(stream);
}
