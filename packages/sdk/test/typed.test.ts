import { pdfOf, pdfText, startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import type { Result } from '../src/index.ts';
import { collect, quick, start } from './harness.ts';

test('a damaged or encrypted document fails alone, and a parser can select the text of another', async () => {
  const { steadfetch } = await start();
  const whole = pdfOf(pdfText('The fine is due'));
  const bodies = {
    '/locked': Buffer.from(
      whole
        .toString('latin1')
        .replace(
          '/Root',
          `/Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O (${'o'.repeat(32)}) /U (${'u'.repeat(32)}) >> /Root`,
        ),
      'latin1',
    ),
    '/cut': whole.subarray(0, 60),
    '/whole': whole,
    '/scan': pdfOf('10 10 99 99 re f'),
  };
  const site = await startOrigin(({ path }) => ({
    headers: { 'content-type': 'application/octet-stream' },
    body: bodies[path],
  }));
  const run = await steadfetch.fetch(Object.keys(bodies).map(site.url), {
    policy: quick({ parser: 'read' }),
    hooks: { read: (page) => ({ text: page.select('::markdown') }) },
  });
  expect(await collect<Result>(run.results())).toMatchObject([
    { state: 'failed', error: expect.stringContaining('encrypted') },
    { state: 'failed', error: expect.stringContaining('damaged') },
    { state: 'ok', data: { text: expect.stringContaining('The fine is due') } },
    { state: 'ok', data: { text: null } },
  ]);
});
