import { built, pdfOf, pdfText } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { Documents } from '../src/page/reading/documents.ts';

test('a document that runs out of time fails, and the next one is read', async () => {
  await built('document-process.js');
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const documents = new Documents(stop.signal);
  const read = (seconds) => documents.read('https://a.test/', pdfOf(pdfText('Due today')), seconds);
  expect(await read(0.001)).toEqual({ type: 'failed', why: expect.stringContaining('timeouts.total_seconds') });
  expect(await read(60)).toEqual({ type: 'read', markdown: expect.stringContaining('Due today') });
});
