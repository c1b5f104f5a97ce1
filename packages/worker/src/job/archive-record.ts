// In a run with an archive, a body is committed as its finished WARC record. That is a quarter of the bytes, Postgres has
// nothing to compress, and the response's headers go wherever the body goes. A large body goes to the archive first.
import type { Capture } from '@steadfetch/archive';
import { type Answer, type Headers, header, type LargeBody, type RecordLocation } from '@steadfetch/core';
import { type Commit, pageOf, recordForm } from '@steadfetch/store';
import { encodedFormOf } from '@steadfetch/transport';
import { writeRecordedFile } from '../delivery/archive-file.ts';
import { keepOwnRecord } from '../delivery/own-records.ts';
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

/** While the archive is down the job waits, so that the body is not fetched twice. */
async function writeLarge(
  { runtime, run, job }: JobAttempt,
  archive: string,
  capture: Capture,
  body: LargeBody,
  form: string,
): Promise<void> {
  const url = { run: run.id, seq: job.seq };
  const write = (): Promise<RecordLocation> =>
    writeRecordedFile(runtime, { archive, run: run.name, url }, (archives, file) =>
      archives.writeLarge(file, capture, body, runtime.aborted),
    );
  const wanted = (): boolean => !runtime.draining && runtime.controls.peek(run.id)?.state === 'running';
  const location = await runtime.archiveOutages.retry(run.id, write, wanted, runtime.aborted);
  // A worker that died on this URL may have left gigabytes. What cannot be removed now is left to `prune --archive`.
  const archives = await runtime.archives();
  for (const left of await runtime.withStore((store) => store.archiving.files.sealAbandoned(url)))
    await archives.remove(left.archive, left.file).catch(() => {});
  await runtime.withStore((store) => store.archiving.files.placeLarge(capture.digest, form, location));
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
  const { body, large } = page.toArchive;
  const isConfirmed = reply.status === 304;
  const capture: Capture = {
    url: commit.finalUrl ?? job.url,
    method: request.method,
    at: new Date(commit.evidence?.at_ms ?? Date.now()),
    status: isConfirmed ? 200 : reply.status,
    headers: headersOf(reply, request.headers, secretsOf(attempt, permit.ask.settings), page.toArchive),
    // Only a browser gives a page that is not the reply's body.
    rendered: !isConfirmed && !body.equals(reply.body),
    digest,
  };
  const form = recordForm(archive, capture, large !== undefined);
  const { charset } = run.rules.forPage(job.url, attempt.hop.url, claim?.request?.route);
  if (large) {
    if (!(await runtime.withStore((store) => store.archiving.files.hasLarge(digest, form))))
      await writeLarge(attempt, archive, capture, large, form);
    page.body = { type: 'large', form, charset };
    return;
  }
  const record = await (await runtime.archives()).record(capture, body, encodedFormOf(body));
  keepOwnRecord(runtime, run.id, { seq: job.seq, digest, form }, record);
  page.body = { type: 'record', form, charset, record };
}
