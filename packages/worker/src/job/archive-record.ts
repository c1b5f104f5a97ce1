// In a run with an archive, a body is committed as its finished WARC record. That is a quarter of the bytes, Postgres has
// nothing to compress, and the response's headers go wherever the body goes.
import { type Answer, type Headers, header } from '@steadfetch/core';
import { type Commit, pageOf, recordForm } from '@steadfetch/store';
import { publicHeaders } from '../page/evidence.ts';
import type { PageToStore } from '../page/read.ts';
import type { JobAttempt } from './attempt.ts';
import { secretsOf } from './commit.ts';
import type { AttemptOutcome } from './outcome.ts';

/** The page's type differs from the reply's where it was rendered. A 304 need not repeat the headers of its page. */
function headersOf(reply: Answer, sent: Record<string, string>, secrets: string[], page: Answer): Headers {
  const headers = publicHeaders(reply, sent, secrets);
  headers['content-type'] = page.headers['content-type'];
  headers.etag ??= header(page.headers, 'etag');
  headers['last-modified'] ??= header(page.headers, 'last-modified');
  return headers;
}

/** Gives a commit's page its record, if it needs one. That is left until the decision, as most rejected pages are not kept. */
export async function addRecord(
  attempt: JobAttempt,
  outcome: AttemptOutcome,
  commit: Commit,
  archive: string,
): Promise<void> {
  const page: PageToStore | undefined = pageOf(commit);
  const digest = page?.response?.digest;
  if (!page?.toArchive || !digest || !('roundTrip' in outcome)) return;
  const { reply, request, permit } = outcome.roundTrip;
  if (reply.type !== 'answer') return;

  const { runtime, run, job, claim } = attempt;
  const url = commit.finalUrl ?? job.url;
  const record = await (await runtime.archives()).record({
    url,
    at: new Date(commit.evidence?.at_ms ?? Date.now()),
    status: reply.status === 304 ? 200 : reply.status,
    headers: headersOf(reply, request.headers, secretsOf(attempt, permit.ask.settings), page.toArchive),
    body: page.toArchive.body,
    digest,
  });
  const { charset } = run.rules.forPage(job.url, attempt.hop.url, claim?.request?.route);
  page.body = { type: 'record', form: recordForm(archive, url), charset, record };
}
