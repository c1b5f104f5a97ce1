import { text as textOf } from 'node:stream/consumers';
import { built, startOrigin, startPostgres, startProxy, startResolver } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { sharedBrowser } from './browsing.ts';
import { SOON, serving, TOKEN } from './serving.ts';

const openTab = sharedBrowser();
const SCRIPT = '"><img src=x onerror=alert(1)><script>alert(1)</script>';

test("an operator finds a failed URL, reads its cause, retries it and sees it succeed; a site's text stays text", async () => {
  const { client, url } = await serving();
  let broken = true;
  const site = await startOrigin(({ path }) => {
    if (path.startsWith('/gone')) return 404;
    return broken && path.startsWith('/shut') ? { status: 403, headers: { 'x-why': SCRIPT }, body: SCRIPT } : 200;
  });
  const urls = [...site.urls(3), ...site.urls(2, '/gone/'), site.url(`/shut/'&lt;b&gt;?${SCRIPT}`)];
  const run = await client.enqueue(urls, { run: SCRIPT });
  await client.work({ concurrency: 8 });
  await run.wait();
  const { page, surprises, text } = await openTab(
    { url, client },
    {
      viewport: { width: 380, height: 800 },
      httpCredentials: undefined,
    },
  );
  page.on('console', (message) => message.type() === 'error' && surprises.push(message.text()));

  await page.goto(`/?token=${encodeURIComponent(TOKEN)}`);
  expect(page.url()).toBe(`${url}/`);
  await page.locator('a.failed').click();
  await page.getByRole('link', { name: '/shut/' }).click();
  await page.getByRole('heading', { name: /Attempt 1: .*403/ }).waitFor();
  expect(await page.locator('pre').allInnerTexts()).toEqual([expect.stringContaining(`x-why: ${SCRIPT}`), SCRIPT]);
  expect(await text()).toContain("/shut/'&lt;b&gt;");
  expect(await page.locator('main img, main script').count()).toBe(0);
  broken = false;
  await page.getByRole('button', { name: 'Retry this URL' }).click();
  await expect.poll(text, SOON).toContain('The page was stored.');

  await page.getByRole('navigation', { name: 'Run' }).getByText('Failures').click();
  await page.getByRole('checkbox', { name: '/gone/1' }).check();
  await page.getByRole('button', { name: 'Retry selected' }).click();
  await page.getByText('1 URL will be tried again').waitFor();
  await run.wait();
  await page.getByLabel('URL contains').fill('gone/0');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Retry all 1' }).click();
  await expect.poll(() => site.hitsOf('/gone/0').length, SOON).toBe(2);
  expect(site.hitsOf('/gone/1')).toHaveLength(2);

  const own = ['', '/urls', '/urls?state=ok', '/urls/6', '/rules', '/report', '/policy'].map(
    (rest) => `/runs/${encodeURIComponent(SCRIPT)}${rest}`,
  );
  for (const path of ['/', '/failures', '/hosts', '/routes', '/workers', '/policy', ...own]) {
    expect((await page.goto(url + path))?.status(), path).toBe(200);
    expect(await page.locator('main img, main script').count(), path).toBe(0);
    expect(await page.evaluate('document.documentElement.scrollWidth'), path).toBe(380);
  }
  expect(surprises).toEqual([]);

  // Without the token the style sheet cannot be loaded, so the page that says so brings its own.
  const stranger = await openTab({ url, client }, { httpCredentials: { username: '', password: 'wrong' } });
  expect((await stranger.page.goto('/'))?.status()).toBe(401);
  expect(await stranger.page.evaluate('getComputedStyle(document.body).margin')).toBe('0px');
});

test('a button retries exactly the URLs that its row counts, once, and asks before it repeats a POST', async () => {
  const resolver = await startResolver((name) => (name.endsWith('shop.test') ? { addresses: ['127.0.0.1'] } : {}));
  onTestFinished(resolver.close);
  const { client, url, json, call } = await serving({ STEADFETCH_DNS: resolver.address });
  const site = await startOrigin(({ path }) => ({ r: 'reset', c: 'close', e: 500, g: 404 })[path[1]] ?? 200);
  const untrusted = await startOrigin(() => 200, { tls: true });
  const proxy = await startProxy(() => 'forbidden');
  await client.applyPolicy({
    allow_private: true,
    routes: { pool: { proxies: [proxy.url()] } },
    defaults: { max_attempts: 1, robots: 'ignore', breaker: { failures: 1000 } },
  });
  const at = (name, count, prefix) => site.urls(count, prefix).map((one) => one.replace('127.0.0.1', name));
  const shop = `shop.test.:${site.port}`;
  const run = await client.enqueue(
    [
      ...at('shop.test.', 3, '/gone/Caf\u00e9 '),
      ...at('www.shop.test.', 51, '/gone/'),
      ...[site.urls(4, '/reset/'), site.urls(3, '/close/'), site.urls(2, '/error/')].flat(),
      { url: site.url('/reset/order'), method: 'POST', body: 'one, please' },
      `http://nowhere.test.:${site.port}/`,
      untrusted.url(),
      { url: untrusted.url('/proxied'), route: 'pool' },
    ],
    { run: 'shops' },
  );
  await client.work({ concurrency: 8 });
  const { failed } = await run.wait();
  const { page, visit, text, press, surprises } = await openTab({ url, client });
  /** The paths that the site is asked for because of an action. */
  const requestsAfter = async (act) => {
    const before = site.hits.length;
    await act();
    await run.wait();
    // A request that meets a reset on a kept connection is sent once more, so each path counts once.
    return [...new Set(site.hits.slice(before).map(({ path }) => path))].map((path) => path.split('/')[1]).sort();
  };

  await visit('/runs/shops/urls');
  for (const reason of ['dns', 'tls', 'proxy_refused']) expect(await text()).toContain(reason);
  expect((await run.failures()).find(({ urls }) => urls === 7)).toMatchObject({ other_errors: 3 });
  const noStatus = page.getByRole('row', { name: /^7 127/ });
  expect(await noStatus.innerText()).toMatch(/4 × .*\n3 × /);
  expect(await requestsAfter(() => press('Retry', /^7 127/))).toEqual([
    ...Array(3).fill('close'),
    ...Array(4).fill('reset'),
  ]);

  await visit('/runs/shops/urls');
  const posts = [];
  page.on('request', (request) => request.method() === 'POST' && posts.push(request.url()));
  const twice = async () => {
    await page
      .getByRole('row', { name: `3 ${shop}` })
      .getByRole('button')
      .dblclick({ delay: 50 });
    await page.getByText('3 URLs will be tried again').waitFor();
  };
  expect(await requestsAfter(twice)).toEqual(['gone', 'gone', 'gone']);
  expect(posts).toHaveLength(1);

  await visit('/runs/shops/urls?host=127.0.0.1&search=reset');
  await page.getByRole('button', { name: 'Retry all 5' }).click();
  await page.getByRole('heading', { name: 'Retry 5 URLs?' }).waitFor();
  expect(await page.getByRole('row').last().innerText()).toMatch(/POST\s.*\/reset\/order/s);
  expect(await requestsAfter(() => press('Retry only the other 4'))).toHaveLength(4);
  expect(site.hitsOf('/reset/order')).toHaveLength(1);
  await visit('/runs/shops/urls?unsafe=yes');
  await page.getByRole('button', { name: 'Retry all 1' }).click();
  expect(await requestsAfter(() => press('Send 1 again'))).toEqual(['reset']);

  for (const search of ['  CAFÉ 1 ', 'caf%c3%a9%201', 'Café%201']) {
    await visit(`/runs/shops/urls?${new URLSearchParams({ search })}`);
    expect(await text(), search).toContain('Retry all 1');
  }
  await visit('/runs/shops/urls?status=4xx');
  // The proxy's 403 is among them.
  expect(await text()).toContain('Retry all 55');
  await page.getByRole('textbox', { name: 'Status' }).fill('4x');
  await page.keyboard.press('Enter');
  await page.getByText('write a status such as 404').waitFor();
  expect(await page.getByRole('textbox', { name: 'Status' }).inputValue()).toBe('4x');
  await visit('/runs/shops/urls?after=9999');
  expect(await page.getByRole('checkbox').count()).toBe(50);
  await page.getByRole('link', { name: 'Previous page' }).click();
  await expect.poll(() => page.getByRole('checkbox').count(), SOON).toBe(failed - 50);

  // Each retry above left a failed job behind, and the board shows one for each failure.
  const board = async () => (await json('/queues/api/queues?activeQueue=steadfetch-fetch&status=failed')).queues[0];
  await expect.poll(async () => (await board()).counts.failed, SOON).toBe(failed);
  const job = (await board()).jobs.find(({ data }) => data.method === 'GET');
  expect(job.data.run).toBe('shops');
  await client.pause({ all: true });
  expect((await call(`/queues/api/queues/steadfetch-fetch/${job.id}/retry`, 'PUT', {})).status).toBe(204);
  expect(await json(`/queues/api/queues/steadfetch-fetch/${job.id}`)).toMatchObject({
    status: 'waiting',
    job: { isFailed: false },
  });
  const all = await call('/queues/api/queues/steadfetch-fetch/retry/failed', 'PUT', {});
  expect(await all.json()).toEqual({ retried: failed - 2, skipped: 1 });

  await run.cancel();
  await client.resume({ all: true });
  await visit('/runs/shops/urls/1');
  await press('Retry this URL');
  await run.wait();
  await visit('/');
  expect(await page.getByRole('row', { name: 'shops' }).innerText()).toContain(`${failed - 2} cancelled URLs`);
  expect(surprises).toEqual([]);
});

test('the pages say what holds runs, hosts and routes back, and how long that will take', async () => {
  const { client, url } = await serving({ PASSWORD: 'wrong', CORRECTED: 'right' });
  const slow = await startOrigin(() => 200, { robots: () => ({ body: 'User-agent: *\nCrawl-delay: 60' }) });
  const site = await startOrigin();
  const proxy = await startProxy(({ password }) => (password === 'right' ? undefined : 'bad_credentials'));
  const policyWith = (variable) => ({
    routes: { pool: { proxies: [proxy.url(`me:${variable}`)] } },
    defaults: { route: 'pool' },
  });
  await client.work({ concurrency: 16 });
  const proxied = await client.enqueue(site.urls(1), { run: 'proxied', policy: policyWith('${UNSET}') });
  const delayed = await client.enqueue(slow.urls(31), { run: 'delayed', policy: { defaults: { max_concurrency: 7 } } });
  const { page, visit, text, press } = await openTab({ url, client });

  await expect.poll(async () => (await delayed.status()).waiting[0]?.detail, SOON).toContain('Crawl-delay');
  await visit('/runs/delayed');
  expect(await text()).toMatch(/Time left\s+(29|30|31) min/);
  await visit('/hosts');
  expect(await page.getByRole('row', { name: slow.host }).innerText()).toMatch(/one every 60 s\s+the Crawl-delay/);
  await page.getByRole('link', { name: 'Policy in delayed' }).click();
  await page.getByRole('row', { name: 'max_concurrency 7 run' }).waitFor();

  await visit('/hosts');
  await page.getByLabel('Host to pause').fill('shop test');
  expect(await press('Pause host')).toContain('"shop test" is not a host');
  await page.getByLabel('Host to pause').fill(' 127.0.0.1 ');
  expect(await press('Pause host')).toContain('Paused host 127.0.0.1.');
  await page.getByText('covered by the pause of 127.0.0.1').first().waitFor();
  for (let n = 0; n < 9; n++) await client.enqueue(slow.urls(1), { run: `more ${n}` });
  await visit('/');
  await expect.poll(async () => (await text()).match(/paused by an operator/g)?.length, SOON).toBe(10);
  await visit('/hosts');
  expect(await press('Resume')).toBe('Resumed host 127.0.0.1.');

  await proxied.wait();
  await visit('/routes');
  expect(await text()).toMatch(/It blocks the run proxied: UNSET is not set/);
  await client.applyPolicy(policyWith('${PASSWORD}'), { run: 'proxied' });
  await proxied.resume();
  await proxied.wait();
  await visit('/runs/proxied/report');
  expect(await text()).toMatch(/The route pool .*407/);
  expect(site.robotsHits).toEqual([]);
  await client.applyPolicy(policyWith('${CORRECTED}'), { run: 'proxied' });
  await proxied.resume();
  await proxied.wait();
  await visit('/routes');
  expect(await text()).toMatch(/Healthy exits\s+1 of 1/);
});

test('a service that is frozen or down is named on the page, and an action says why it was not done', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const { client, url, redis } = await serving({ DATABASE_URL: postgres.url });
  const run = await client.enqueue([(await startOrigin()).url()], { run: 'r' });
  const { page, visit, text, press } = await openTab({ url, client });
  const outages = () => page.getByRole('alert').innerText();

  await visit('/runs/r');
  postgres.freeze();
  await expect.poll(outages, SOON).toMatch(/Postgres has not answered/);
  expect(await page.locator('#live').innerText()).toBe('No Postgres');
  expect(await press('Pause')).toMatch(/did not work: Postgres has not answered/);
  expect(await text()).toContain('Outcomes over time');
  postgres.thaw();
  await expect.poll(() => page.locator('#live').innerText(), SOON).toBe('Live');
  expect((await run.status()).state).toBe('running');

  await postgres.kill();
  expect(await press('Pause')).toMatch(/did not work: cannot use Postgres/);
  expect(page.url()).toBe(`${url}/runs/r`);
  await Promise.all([postgres.start(), redis.kill()]);
  for (const path of ['/', '/workers', '/runs/r', '/hosts']) {
    await visit(path);
    expect(await outages(), path).toMatch(/^Redis is unavailable/);
  }
});

test('stored pages can be browsed, previewed, downloaded, tried with rules, and compared', async () => {
  const [{ client, url }] = await Promise.all([serving(), built('rules-thread.js')]);
  const outside = await startOrigin();
  const loads = `<script src="${outside.url()}"></script><script>document.write('it ran')</script><img src="${outside.url()}">
    <link rel=stylesheet href="${outside.url()}"><iframe src="${outside.url()}"></iframe><style>@import "${outside.url()}";</style>`;
  const long = `/long/${'x'.repeat(300)}-end`;
  let night = 1;
  const bodies = {
    '/': () => `<h1>Shop</h1><a href=/a>A</a><a href=/b>B</a><a href=${long}>Long</a><a href=/missing>Missing</a>`,
    '/a': () => `<h1>Apple ${night}</h1><b>3</b>${loads}<a href=/deep>Deep</a>`,
    '/b': () => night === 1 && '<h1>Banana</h1>',
    [long]: () => `<h1>${'word '.repeat(25_000)}last</h1>${'<div><i></i>'.repeat(400)}`,
  };
  const site = await startOrigin(({ path }) => {
    const body = bodies[path]?.();
    return body ? { body, headers: { 'content-type': 'text/html' } } : path === '/deep' ? 200 : 404;
  });
  const options = { follow: 'links', maxDepth: 1, policy: { defaults: { extract: { title: 'h1' } } } } as const;
  await client.fetch([site.url('/')], { ...options, run: 'monday' });
  night = 2;
  await client.fetch([site.url('/')], { ...options, run: 'tuesday', since: 'monday' });
  const { page, visit, text, surprises } = await openTab({ url, client });
  const download = async (name) => {
    const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]);
    return textOf(await file.createReadStream());
  };

  await visit('/runs/monday');
  const { filled, pages } = (await (await client.run('monday')).status()).fields.title;
  expect(await page.getByRole('row', { name: 'title' }).getByRole('cell').allInnerTexts()).toEqual([
    'title',
    `${filled}`,
    `${pages} pages`,
  ]);
  await visit('/runs/monday/urls?state=ok');
  expect(await page.getByRole('columnheader').allInnerTexts()).toEqual(['URL', 'Status', 'Size', 'title']);
  await page.getByRole('row', { name: '/long/' }).locator('summary').first().click();
  expect(await text()).toContain('x-end');
  await page.getByRole('link', { name: '/long/' }).click();
  await page.getByRole('link', { name: 'Show all as plain text' }).first().click();
  await page.getByText(/word last"/).waitFor();

  await visit('/runs/monday/urls?state=ok&search=/A');
  expect(JSON.parse(await download('JSON Lines'))).toMatchObject({ data: { title: 'Apple 1' } });
  await page.getByRole('link', { name: site.url('/a') }).click();
  expect(await page.locator('pre.source').last().innerText()).toContain('<h1>Apple 1</h1>');
  expect(await text()).toContain(`Found on ${site.url('/')}, at depth 1`);
  expect(await download('Download')).toContain(loads);
  await page.getByRole('link', { name: 'Preview' }).click();
  await page.frameLocator('iframe').getByText('Apple 1').waitFor();
  await page.waitForLoadState('load');
  expect(await page.frameLocator('iframe').locator('body').innerText()).not.toContain('it ran');
  expect(outside.hits).toEqual([]);

  const requests = site.hits.length;
  await visit('/runs/monday/rules');
  const rules = page.getByLabel('Extraction rules');
  await rules.fill('count: b');
  await page.getByRole('row', { name: `${site.url('/a')} 3` }).waitFor();
  expect(await page.locator('pre').innerText()).toMatch(/title: h1\n.*targets:.*extract:\s+count: b$/s);
  await rules.fill('count: b\nbad: "a::nothing"');
  await page.getByText(/line 2: .*unknown ending/).waitFor();
  await rules.fill(
    'costly: ["div:has(div:has(div:has(div:has(div ~ p)))) div div div p, p div div div div div div i"]',
  );
  await page.getByText(/the rules were stopped after 3 s/).waitFor();
  expect(site.hits).toHaveLength(requests);

  await visit('/runs/monday/crawl');
  expect(await page.getByRole('row').allInnerTexts()).toEqual(
    expect.arrayContaining(
      [/^\s*1\s+3\s+1\s/, /deeper than --max-depth/, /\/missing\s+404\s+1\s+http/].map((row) =>
        expect.stringMatching(row),
      ),
    ),
  );
  await visit('/runs/tuesday/changes');
  expect(await text()).toMatch(/New\s+0\s+Changed\s+1\s+Same\s+2\s+Gone\s+1.*Banana/s);
  await page.getByRole('link', { name: '1', exact: true }).click();
  await page.getByRole('cell', { name: 'Apple 2' }).waitFor();
  expect(await page.getByRole('row').count()).toBe(2);
  expect(surprises).toEqual([]);
});
