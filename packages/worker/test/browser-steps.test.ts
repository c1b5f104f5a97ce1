import { startOrigin } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { collect, quick, start } from '../../sdk/test/harness.ts';
import { scriptOf } from '../src/browser/captures.ts';

const ENV = { PATH: process.env.PATH, STEADFETCH_NO_SANDBOX: '1' };
const page = (html, script = '') => ({ body: `<!doctype html><body>${html}<script>${script}</script>` });

it.each([
  ['{"a":"</script><!--","n":12345678901234567890}', '{"a":"\\u003c/script>\\u003c!--","n":12345678901234567890}'],
  ['</script><p>', '"\\u003c/script>\\u003cp>"'],
])('keeps a captured %s as text', (text, json) => {
  expect(scriptOf('https://a.test/?a=1&copy="', text)).toBe(
    `<script type="application/json" data-response="https://a.test/?a=1&amp;copy=&quot;">${json}</script>`,
  );
});

it.each([
  [false, 'unsafe_to_retry', 1],
  [true, null, 2],
])("with idempotent %s, a crash after a script's POST ends as %s", async (idempotent, reason, posts) => {
  const { steadfetch } = await start(ENV);
  const site = await startOrigin(() => page('', "fetch('/order', { method: 'POST' })"));
  const crashOnce = async (tab) => {
    if (site.hitsOf('/order').length === 1) await tab.context().browser().close();
  };
  const policy = quick({ render: true, idempotent, browser: { hook: 'crashOnce' } });
  const run = await steadfetch.fetch([site.url()], { policy, hooks: { crashOnce } });
  expect([(await collect(run.results()))[0].reason, site.hitsOf('/order').length]).toEqual([reason, posts]);
});

it('does not load a page that timed out again, once its script has sent a POST', async () => {
  const { steadfetch } = await start(ENV);
  const site = await startOrigin(({ path }) =>
    path === '/order' ? 200 : page('', "fetch('/order', { method: 'POST' }).then(() => { for (;;); })"),
  );
  const policy = quick({ render: true, max_attempts: 2, timeouts: { total_seconds: 4 } });
  const run = await steadfetch.fetch([site.url()], { policy });
  expect(await collect(run.results())).toMatchObject([
    { reason: 'unsafe_to_retry', error: expect.stringContaining(`POST ${site.url('/order')}`) },
  ]);
  expect(site.hitsOf('/order')).toHaveLength(1);
});

it('takes the steps, fails a page that they leave short, and follows views', async () => {
  const { steadfetch } = await start(ENV);
  const add = "list.insertAdjacentHTML('beforeend', '<li style=height:900px>job')";
  const pages = {
    '/feed': page('<ul id=list></ul>', `${add}; onscroll = () => scrollY + innerHeight >= list.offsetHeight && ${add}`),
    '/absent': page(''),
    '/short': page('<li>job</li><button onclick="fetch(`/api/down`)">More</button>'),
    '/plain': page('<li>as sent</li><a href="#/one">1</a>'),
    '/app': page(
      '<x-card id=card><b>slotted</b></x-card><a href="#/one">1</a><a href="#top">2</a>',
      "card.attachShadow({ mode: 'open' }).innerHTML = '<li>at ' + location.hash + ' <slot></slot></li>'",
    ),
  };
  const site = await startOrigin(({ path }) => pages[path] ?? (path === '/api/down' ? 500 : 404));
  const targets = {
    [`${site.host}/feed`]: { browser: { scroll: true, max_steps: 2 } },
    [`${site.host}/absent`]: { browser: { wait_for: '.price' } },
    [`${site.host}/short`]: { browser: { more: 'button' } },
    [`${site.host}/plain`]: { render: false },
    [`${site.host}/app`]: { render: 'auto' },
  };
  const defaults = { render: true, max_attempts: 1, expect: { selector: 'li' }, extract: { jobs: ['li'] } };
  const policy = quick({ ...defaults, timeouts: { read_seconds: 2 } }, { targets });
  const urls = Object.keys(pages).map((path) => site.url(path === '/plain' ? '/plain#/two' : path));
  const run = await steadfetch.fetch(urls, { policy, follow: 'links' });

  expect(await collect(run.results())).toMatchObject([
    { state: 'ok', data: { jobs: ['job', 'job', 'job'] } },
    { reason: 'invalid_content', error: expect.stringContaining('browser.wait_for ".price"') },
    { reason: 'attempts_exhausted', error: expect.stringContaining('/api/down') },
    { url: site.url('/plain'), state: 'ok' },
    { url: site.url('/app'), attempts: 1, data: { jobs: ['at  slotted'] } },
    { url: site.url('/app#/one'), data: { jobs: ['at #/one slotted'] } },
  ]);
});
