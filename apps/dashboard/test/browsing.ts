import type { Client } from '@steadfetch/sdk/client';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';
import { TOKEN } from './serving.ts';

export interface Tab {
  page: Page;
  /** Dialogs, script errors, and requests to anywhere but the dashboard. */
  surprises: string[];
  /** Opens a path, and waits until nothing on its page is still being counted. */
  visit(path: string): Promise<void>;
  text(): Promise<string>;
  /** Presses a button, and returns the notice of what came of it. */
  press(name: string, row?: string | RegExp): Promise<string>;
}

/** One browser for the tests of a file. The function that is returned opens a tab on a dashboard. */
export function sharedBrowser(): (
  dashboard: { url: string; client: Client },
  options?: BrowserContextOptions,
) => Promise<Tab> {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());
  return async ({ url, client }, options) => {
    browser ??= chromium.launch({ executablePath: client.context.chromium() ?? undefined });
    const page = await (await browser).newPage({
      baseURL: url,
      httpCredentials: { username: '', password: TOKEN },
      ...options,
    });
    onTestFinished(() => page.close());
    page.setDefaultTimeout(60_000);
    const surprises: string[] = [];
    page.on('dialog', (dialog) => surprises.push(dialog.message()));
    page.on('pageerror', (error) => surprises.push(error.message));
    page.on('response', (response) => response.url().startsWith(url) || surprises.push(response.url()));
    return {
      page,
      surprises,
      async visit(path) {
        // A table keeps its order while the pointer is on a row's button.
        await page.mouse.move(0, 0);
        await page.goto(path);
        await page.locator('[data-waiting]').first().waitFor({ state: 'detached' });
      },
      text: () => page.locator('main').innerText(),
      async press(name, row) {
        const scope = row ? page.getByRole('row', { name: row }).first() : page;
        await scope.getByRole('button', { name, exact: true }).click();
        return page.locator('#notice:not(:empty)').innerText();
      },
    };
  };
}
