import { exportLinks } from '@steadfetch/admin';
import { EXPORT_FORMATS } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { parsed } from '../failure.ts';
import { flag, MEDIA_TYPES, sendDownload } from './download.ts';

const query = z.strictObject({
  format: z.enum(EXPORT_FORMATS).default('jsonl'),
  broken: flag.describe('`true` gives only the checked links whose URL failed.'),
  left_out: flag.describe('`true` gives the links that the crawl did not follow, each with the reason.'),
});

export const LINKS = {
  id: 'links',
  method: 'GET',
  path: '/api/runs/{run}/links',
  summary: 'Stream what the links command writes.',
  input: query,
  output: Object.values(MEDIA_TYPES),
} as const;

export async function sendLinks(client: Client, name: string, given: unknown, reply: FastifyReply): Promise<unknown> {
  const { format, broken, left_out: leftOut } = parsed(query, given);
  return sendDownload(reply, `${name}-links`, format, (stream) =>
    exportLinks(client.context.store, name, { format, broken, leftOut, stream }),
  );
}
