import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { sharedBrowser } from './browsing.ts';
import { SOON, serving, TOKEN } from './serving.ts';

const openTab = sharedBrowser();

/** The lowest contrast of a badge of any tone, on the page and on a card, by the formula of WCAG 2. */
const LOWEST_CONTRAST = `(() => {
  const canvas = document.createElement('canvas').getContext('2d');
  const luminance = (...layers) => {
    for (const colour of layers) { canvas.fillStyle = colour; canvas.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((v) => ((v / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ratios = ['body', '.card'].flatMap((selector) => ['good', 'bad', 'warn', 'busy', 'plain'].map((tone) => {
    const ground = document.querySelector(selector);
    const badge = ground.appendChild(Object.assign(document.createElement('span'), { className: 'badge ' + tone }));
    const { color, backgroundColor } = getComputedStyle(badge);
    const ratio = luminance(color) / luminance(getComputedStyle(ground).backgroundColor, backgroundColor);
    badge.remove();
    return Math.max(ratio, 1 / ratio);
  }));
  return Math.min(...ratios);
})()`;

test('ticks, focus and rows stay with their URLs as a page changes, and the board points to every failure', async () => {
  const { client, url } = await serving();
  const site = await startOrigin(({ path }) => ({ a: 404, b: 410, o: 'reset' })[path[1]] ?? 200);
  const down = await startOrigin(() => 503);
  const policy = {
    defaults: { max_attempts: 1, robots: 'ignore' },
    targets: { [down.host]: { max_attempts: 9, max_concurrency: 1, breaker: { failures: 1, give_up_seconds: 0.1 } } },
  } as const;
  const order = { url: site.url('/order'), method: 'POST', body: 'one, please' };
  const urls = [...site.urls(4, '/a/'), ...site.urls(3, '/b/'), order, ...down.urls(9)];
  const run = await client.enqueue(urls, { run: 'r', policy });
  await client.work({ concurrency: 8 });
  await run.wait();
  await client.pause({ host: '127.0.0.1' });
  const { page, visit, press, surprises } = await openTab({ url, client });
  const focused = () => page.evaluate('document.activeElement.textContent');

  // A browser whose cookie was made from an earlier token is refused just as one that has none.
  const old = await openTab({ url, client }, { httpCredentials: { username: '', password: 'an earlier token' } });
  await old.visit(`/?token=${encodeURIComponent(TOKEN)}`);
  await old.page.context().clearCookies();

  // Some of the host's URLs got a 503, and the others were never tried.
  await visit('/runs/r/urls');
  expect(await page.getByRole('row', { name: 'circuit_open' }).getByRole('button').count()).toBe(1);
  expect(down.hits.length).toBeLessThan(9);

  await page.getByRole('checkbox', { name: '/b/0' }).check();
  await page.getByRole('checkbox', { name: '/b/2' }).check();
  expect(await press('Retry', /^4 .* 404/)).toBe('4 URLs will be tried again.');
  expect(await page.evaluate("document.querySelector('main').contains(document.activeElement)")).toBe(true);
  expect(await press('Pause')).toBe('Paused run r.');
  expect(await focused()).toBe('Resume');
  expect(await press('Retry selected')).toBe('2 URLs will be tried again. That waits while the run is paused.');
  expect(await page.getByRole('checkbox', { name: '/b/' }).getAttribute('aria-label')).toContain('/b/1');

  const button = page.getByRole('row', { name: /^1 .* 410/ }).getByRole('button');
  await button.hover();
  await run.retry({ url: site.url('/b/1') });
  await page.getByRole('heading', { name: '10 URLs' }).waitFor();
  expect(await page.locator('tr:has(button:hover:disabled)').innerText()).toContain('410');
  expect(await page.locator('#live').innerText()).toBe('Live');

  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    expect(await page.evaluate(LOWEST_CONTRAST), colorScheme).toBeGreaterThanOrEqual(4.5);
  }

  await page.goto('/queues/queue/steadfetch-fetch?status=failed');
  const confirm = () => page.getByRole('button', { name: 'Confirm' }).click();
  await page.getByRole('button', { name: 'Retry all' }).click();
  await confirm();
  await page.getByText('Left out: 1. A request such as a POST').first().waitFor();
  await page.locator('[class^=jobActions] button').first().click();
  await confirm();
  await page.getByText('sending it again can repeat its effect').first().waitFor();
  await (await client.context.queues()).queue('steadfetch-fetch').clean(0, 0, 'failed');
  await page.reload();
  await page.getByText('A URL that is failed may have no job').waitFor();
  await page.getByText(/The Failures page has \d+ failed URL/).waitFor();
  await page.getByRole('link', { name: 'The Failures page lists' }).click();
  await page.getByText('unsafe_to_retry').waitFor();
  expect(surprises).toEqual([]);

  await old.page.getByText('as the token has changed').waitFor();
  expect(await old.page.locator('#live').innerText()).toBe('Signed out');
});

test('notices, hosts, routes and advice say what is so', async () => {
  const { client, url } = await serving({ WRONG: 'wrong', RIGHT: 'right' });
  const site = await startOrigin();
  const proxy = await startProxy(({ password }) => (password === 'right' ? undefined : 'bad_credentials'));
  const other = await startProxy();
  await client.work({ concurrency: 8 });
  const { page, visit, text, press } = await openTab({ url, client });
  const started = async (name, policy, count = 1) => {
    const run = await client.enqueue(site.urls(count), { run: name, policy });
    await run.wait();
    return run;
  };

  const spent = await started('spent', { budget: { requests: 1 } }, 3);
  expect(await spent.resume()).toEqual({ changed: false, runs: [], obstacles: [expect.stringContaining('budget')] });
  await visit('/runs/spent');
  expect(await press('Resume')).toMatch(/^Could not resume run spent\. Run spent is blocked: budget\.requests of 1/);
  await page.locator('#live').click();
  await client.applyPolicy({}, { run: 'spent' });
  await expect.poll(async () => (await spent.status()).state, SOON).toBe('done');
  page.on('dialog', (dialog) => dialog.accept());
  expect(await press('Cancel')).toBe('No URL was pending, so none was skipped: run spent is done.');

  const through = (name, address) => ({
    routes: { [name]: { proxies: [address], cost_per_request: 2 } },
    defaults: { route: name, robots: 'ignore' },
  });
  const mended = await started('mended', through('pool', proxy.url('me:${WRONG}')));
  expect(await mended.report()).toMatchObject({ cost: 0, advice: [{ text: expect.stringContaining('407') }] });
  await client.applyPolicy(through('pool', proxy.url('me:${RIGHT}')), { run: 'mended' });
  await mended.resume();
  await mended.wait();
  expect(await mended.report()).toMatchObject({ cost: 2, advice: [] });
  await started('sharing', through('spare', proxy.url('me:${RIGHT}')));
  await started('namesake', through('pool', other.url()), 2);
  await visit('/routes');
  for (const [name, run, requests] of [
    ['pool', 'mended', 1],
    ['spare', 'sharing', 1],
    ['pool', 'namesake', 2],
  ]) {
    const section = await page.locator('section', { hasText: `Defined by ${run}.` }).innerText();
    expect(section).toMatch(new RegExp(`^${name}.*Requests\\s+${requests}\\s.*1 of 1.*${name}#1\\s+healthy`, 's'));
  }

  const broken = await startOrigin(() => 500);
  const keys = { max_attempts: 2, headers: { authorization: 'Bearer hush' } };
  const futile = { budget: { requests: 500 }, targets: { [broken.host]: keys } };
  await (await client.enqueue(broken.urls(30), { run: 'futile', policy: futile })).wait();
  await visit('/runs/futile/report');
  expect(await page.locator('pre').innerText()).toMatch(/max_attempts: 1.*authorization: \$\{CRED.*requests: 500/s);
  expect(await text()).not.toContain('hush');

  const host = `${'a-long-name.'.repeat(6)}test`;
  const slow = await startOrigin(() => 200, { robots: () => ({ body: 'User-agent: *\nCrawl-delay: 60' }) });
  await client.pause({ host });
  await client.pause({ host: '*.test' });
  await client.enqueue(slow.urls(3), { run: 'held by its policy', policy: { defaults: { paused: true } } });
  await client.enqueue(slow.urls(3), { run: 'the nightly run of all the shops' });
  await visit('/hosts');
  await page.getByText('the Crawl-delay in its').waitFor();
  expect(await text()).toContain('paused only for the run held by its policy');
  expect(await page.getByRole('row', { name: slow.host }).locator('.badge').allInnerTexts()).toEqual(['closed']);
  for (const width of [380, 770, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    const [card, button] = await Promise.all(
      ['.table', '.table button'].map((one) => page.locator(one).first().boundingBox()),
    );
    expect(button.x + button.width, `at ${width}`).toBeLessThan(card.x + card.width);
  }
  expect(await press('Resume', /^a-long-name/)).toMatch(/^Lifted the pause .* Host \*\.test stays paused/);
  expect(await press('Resume')).toBe('Resumed host *.test.');
});
