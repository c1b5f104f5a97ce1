// What real hosts do that a tidy test server does not: quotas, challenges, and cookies that replace the user's.
import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, quick, start } from '../../sdk/test/harness.ts';
import { moved } from '../../sdk/test/outcomes.ts';

test('an API that reports its quota is never refused, and a 403 that is a rate limit is waited for', async () => {
  const { steadfetch } = await start();
  let [resetAt, left, refusals] = [0, 0, 0];
  const api = await startOrigin(() => {
    if (Date.now() >= resetAt) [resetAt, left] = [Date.now() + 1500, 8];
    if (left === 0) refusals++;
    const status = left-- > 0 ? 200 : 403;
    left = Math.max(left, 0);
    return { status, headers: { ratelimit: `"all";r=${left};t=${(resetAt - Date.now()) / 1000}` } };
  });
  const limited = await startOrigin(({ nth }) => (nth === 1 ? { status: 403, headers: { 'retry-after': '1' } } : 200));
  const run = await steadfetch.fetch([{ url: limited.url(), method: 'POST' }, ...api.urls(20)], { policy: quick() });

  expect(await run.status()).toMatchObject({ ok: 21 });
  expect(refusals).toBe(0);
  expect(limited.hits[1].at - limited.hits[0].at).toBeGreaterThanOrEqual(1000);
  expect(await collect(run.evidence({ url: limited.url() }))).toMatchObject([
    { http_status: 403, retry_after: '1' },
    { http_status: 200 },
  ]);
});

test('a challenge is no page, a failure says where it ended, and the site and robots.txt see the right client', async () => {
  const { steadfetch } = await start();
  const pages = {
    '/guarded': { status: 202, headers: { 'x-amzn-waf-action': 'challenge' }, body: 'prove it' },
    '/old': moved('/gone'),
    '/gone': 404,
    '/in': moved('/home', 302, { 'set-cookie': 'sid=new' }),
  };
  const robots = () => ({ body: 'User-agent: acmebot\nDisallow: /private\n\nUser-agent: *\nDisallow: /' });
  const site = await startOrigin(({ path }) => pages[path], { robots });
  const input = [
    site.url('/guarded'),
    site.url('/old'),
    site.url('/private'),
    { url: site.url('/in'), headers: { Cookie: 'sid=old; lang=en' } },
  ];
  const run = await steadfetch.fetch(input, { policy: quick({ headers: { 'User-Agent': 'AcmeBot/1.0' } }) });

  expect(await collect(run.results())).toMatchObject([
    { reason: 'invalid_content', http_status: 202, error: expect.stringContaining('challenge') },
    { reason: 'http_status', final_url: site.url('/gone') },
    { reason: 'robots' },
    { state: 'ok' },
  ]);
  expect(await collect(run.evidence({ url: site.url('/guarded') }))).toMatchObject([{ body_excerpt: 'prove it' }]);
  expect(await collect(run.evidence({ url: site.url('/old') }))).toMatchObject([{ request_url: site.url('/gone') }]);
  expect(site.hitsOf('/home')[0].headers.cookie).toBe('lang=en; sid=new');
});
