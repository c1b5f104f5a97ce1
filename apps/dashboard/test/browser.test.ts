import { startOrigin } from '@steadfetch/testkit';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { SOON, serving } from './serving.ts';

const SCRIPT = '"><img src=x onerror=alert(1)><script>alert(1)</script>';

test("an operator finds a failed URL, reads its cause, retries it and sees it succeed; a site's text stays text", async () => {
  const { client, url } = await serving({ STEADFETCH_TOKEN: 'the token' });
  let broken = true;
  const site = await startOrigin(({ path }) => {
    if (path.startsWith('/gone')) return 404;
    return broken && path.startsWith('/shut') ? { status: 403, headers: { 'x-why': SCRIPT }, body: SCRIPT } : 200;
  });
  const urls = [...site.urls(3), ...site.urls(2, '/gone/'), site.url(`/shut/'&lt;b&gt;?${SCRIPT}`)];
  const [browser, run] = await Promise.all([
    chromium.launch({ executablePath: client.context.chromium() ?? undefined }),
    client.enqueue(urls, { run: SCRIPT }),
    client.work({ concurrency: 8 }),
  ]);
  onTestFinished(() => browser.close());
  await run.wait();
  const page = await browser.newPage({
    viewport: { width: 380, height: 800 },
    httpCredentials: { username: '', password: 'the token' },
  });
  const surprises = [];
  page.on('dialog', (dialog) => surprises.push(dialog.message()));
  page.on('pageerror', (error) => surprises.push(error.message));
  page.on('console', (message) => message.type() === 'error' && surprises.push(message.text()));
  page.on('request', (request) => request.url().startsWith(url) || surprises.push(request.url()));
  const text = () => page.locator('main').innerText();

  await page.goto(url);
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

  await page.goto(`${url}/hosts`);
  await page.getByLabel('Host to pause').fill('shop.test');
  await page.keyboard.press('Enter');
  await page.getByRole('row', { name: 'shop.test' }).getByRole('button', { name: 'Resume' }).click();
  await page.getByText('Resumed shop.test.').waitFor();

  const own = ['', '/urls', '/urls/6', '/report', '/policy'].map(
    (rest) => `/runs/${encodeURIComponent(SCRIPT)}${rest}`,
  );
  for (const path of ['/', '/failures', '/routes', '/workers', '/policy', ...own]) {
    expect((await page.goto(url + path))?.status(), path).toBe(200);
    expect(await page.locator('main img, main script').count(), path).toBe(0);
    expect(await page.evaluate('document.documentElement.scrollWidth'), path).toBe(380);
  }
  expect(surprises).toEqual([]);
});
