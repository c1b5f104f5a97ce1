// In a run with an archive, a body is committed as its finished WARC record. That is a quarter of the bytes, Postgres has
// nothing to compress, and the response's headers go wherever the body goes.
import type { Answer, Headers } from '@steadfetch/core';
import type { Commit, RecordToArchive } from '@steadfetch/store';
import { publicHeaders } from '../page/evidence.ts';
import type { AttemptOutcome } from './attempt.ts';
import { secretsOf } from './commit.ts';
import type { Task } from './task.ts';

type WithPage = Extract<Commit, { page: unknown }>;

let warc: Promise<typeof import('@steadfetch/archive')> | undefined;

/** The page's type differs from the answer's where it was rendered. A 304 need not repeat the headers of its page. */
function headersOf(answer: Answer, sent: Record<string, string>, secrets: string[], page: WithPage['page']): Headers {
  const headers = publicHeaders(answer, sent, secrets);
  headers['content-type'] = page.content_type ?? undefined;
  headers.etag ??= page.etag;
  headers['last-modified'] ??= page.last_modified;
  return headers;
}

/** The commit with its body replaced by a record, or by the place of the earlier run's record of the same body. */
export async function withRecord(
  task: Task,
  outcome: AttemptOutcome,
  commit: Commit,
  archive: string,
): Promise<Commit> {
  if (!('page' in commit) || !('exchange' in outcome)) return commit;
  const { reply, request, permit } = outcome.exchange;
  const body = commit.body?.raw ?? commit.body?.text;
  if (!body || reply.type !== 'answer') return commit;

  const { runtime, run, job, chain, claim } = task;
  warc ??= import('@steadfetch/archive');
  const [{ digestOf }, archives] = await Promise.all([warc, runtime.archives()]);
  const digest = digestOf(body);
  const { since } = run.options;
  const unchanged = since
    ? await runtime.withStore((store) =>
        store.archiving.findUnchanged({ run: run.id, seq: job.seq, since, digest, archive }),
      )
    : null;
  const source =
    unchanged ??
    (await archives.record({
      url: commit.page.final_url ?? job.url,
      at: new Date(commit.evidence?.at_ms ?? Date.now()),
      status: reply.status === 304 ? 200 : reply.status,
      headers: headersOf(reply, request.headers, secretsOf(task, permit.ask.settings), commit.page),
      body,
      digest,
    }));
  const { charset } = run.rules.forPage(job.url, chain.hop.url, claim?.request?.route);
  const archived: RecordToArchive = { source, digest, charset, body_size: body.length };
  return { ...commit, body: null, archived };
}
