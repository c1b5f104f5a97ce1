import {
  BOUNDS,
  CHANGES,
  LARGEST_COUNT,
  MOST_PATTERNS,
  REASONS,
  RESULT_STATES,
  RUN_OPTIONS,
  type RunOption,
} from '@steadfetch/core';
import { MOST_SUBMITTED_URLS } from '@steadfetch/producer';
import { GET_SECONDS } from '@steadfetch/sdk/client';
import { z } from 'zod';

export const LAYERS = ['origin', 'network', 'proxy'] as const;
export const MOST_POSITION = 2_000_000_000;

export const words = z
  .string()
  .min(1)
  .max(16_384)
  .regex(/^[^\0]*$/, 'holds a NUL character');
export const whole = (least: number, most: number): z.ZodCoercedNumber => z.coerce.number().int().min(least).max(most);

export const nothing = z.strictObject({});
export const listing = z.strictObject({ limit: whole(1, 1000).default(100) });
export const cancellation = z.strictObject({ host: words.optional() });

export const paging = z.strictObject({
  after: whole(0, MOST_POSITION).default(0).describe('The `next` of the page before.'),
  limit: whole(1, 1000).default(1000).describe('The most URLs that this page of results covers.'),
  state: z.enum(RESULT_STATES).optional(),
  bodies: z.enum(['true', 'false']).default('true'),
});

export const filter = z.strictObject({
  host: words.optional(),
  reason: z.enum(REASONS).optional(),
  layer: z.enum(LAYERS).optional(),
  url: words.optional(),
  search: words.optional().describe('Text that the URL contains.'),
  positions: z.array(z.int().min(1).max(MOST_POSITION)).max(10_000).optional().describe('Places in the input, from 1.'),
});

// The rest only describe. `parseSubmission` checks a submission, as it does for the intake queue.
const object = z.record(z.string(), z.unknown());
const text = z.string().nullable();
const counts = (...names: string[]): Record<string, z.ZodType> =>
  Object.fromEntries(names.map((name) => [name, z.int()]));

const record = z.looseObject({
  url: z.string(),
  session: z.string().optional(),
  route: z.string().optional(),
  request_class: z.string().optional(),
  priority: z.int().optional(),
  method: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
  body: z.string().optional(),
  meta: object.optional(),
});

function valuesOf(option: RunOption): z.ZodType {
  switch (option.type) {
    case 'choice':
      return z.enum(option.choices);
    case 'count':
      return z.int().min(option.least).max(LARGEST_COUNT);
    case 'percentage':
      return z.number().min(0).max(100);
    case 'run':
      return z.string().min(1).max(200);
    case 'patterns':
      return z.array(z.string()).max(MOST_PATTERNS);
    case 'switch':
      return z.boolean();
  }
}

const runOptions = Object.fromEntries(
  RUN_OPTIONS.map((option) => [option.field, valuesOf(option).optional().describe(option.description)]),
);

const policy = object.optional().describe('It cannot define routes, allow private addresses or use ${NAME}.');

export const onePage = z.strictObject({
  url: z.union([z.string(), record]),
  policy,
  timeout_seconds: z.number().positive().max(GET_SECONDS.most).default(GET_SECONDS.usual),
});

export const submission = z.strictObject({
  run_id: z.string().min(1).max(200).optional(),
  urls: z
    .array(z.union([z.string(), record]))
    .min(1)
    .max(MOST_SUBMITTED_URLS),
  policy,
  ...runOptions,
});

export const status = z.object({
  run_id: z.string(),
  state: z.enum(['running', 'paused', 'blocked', 'done', 'cancelled']),
  ...counts('total', 'ok', 'failed', 'skipped', 'pending', 'undelivered', 'requests', 'bytes', 'workers'),
  cost: z.number(),
  created_at: z.string(),
  last_progress_at: text,
  blocked_reason: text,
  not_followed: z.object(counts(...BOUNDS)),
  problems: z.array(z.object({ code: z.string(), message: z.string() })),
  ...counts('rejected_rows', 'broken_chains', 'skipped_duplicates'),
  link_checks: z.object(counts('total', 'pending', 'failed')),
  fields: z.record(z.string(), z.object(counts('pages', 'filled', 'unreadable'))),
  outage: z.object({ service: z.string(), cause: z.string() }).nullable(),
  waiting: z.array(
    z.object({ target_host: z.string(), cause: z.string(), urls: z.int(), until: text, detail: z.string() }),
  ),
});

export const submitted = status.extend({
  ...counts('added', 'duplicates', 'rejected'),
  routes: z.record(z.string(), z.int()),
  rejections: z.array(z.string()),
  warnings: z.array(z.string()),
});
export const retried = status.extend(counts('retried', 'redelivered'));
export const steered = status.extend({ changed: z.boolean() });
export const resumed = steered.extend({ obstacles: z.array(z.string()) });
export const cancelled = status.extend(counts('cancelled'));
export const runs = z.object({ runs: z.array(status) });
export const report = object;
export const error = z.object({ error: z.string().describe('The cause, and the fix.') });

export const result = z.object({
  run_id: z.string(),
  idem_key: z.string(),
  url: z.string(),
  final_url: text,
  state: z.enum(RESULT_STATES),
  reason: z.enum(REASONS).nullable(),
  error: text,
  http_status: z.int().nullable(),
  attempts: z.int(),
  content_type: text,
  body: text,
  body_base64: z.string().optional(),
  data: object,
  changed: z.boolean().nullable(),
  change: z.enum(CHANGES).nullable(),
  was: object.nullable(),
  fetched_at: text,
  meta: object,
  depth: z.int(),
  found_on: text,
  warc_file: text,
  warc_offset: z.int().nullable(),
  warc_length: z.int().nullable(),
});

export const results = z.object({
  results: z.array(result),
  next: text.describe('Null at the end of the run.'),
});
