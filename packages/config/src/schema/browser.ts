import type { BrowserSettings } from '@steadfetch/core';
import type { z } from 'zod';
import { urlPatternProblem } from '../patterns/url-patterns.ts';
import { flag, optional, section, text, texts, whole } from './fields.ts';
import { selectorProblem } from './selectors.ts';

export const browserSchema = (): z.ZodType<Partial<BrowserSettings>> =>
  section(
    optional({
      click: texts(selectorProblem).describe('CSS selectors that are each clicked once, if they are shown.'),
      wait_for: text(selectorProblem).nullable().describe('A CSS selector that must come to match.'),
      more: text(selectorProblem).nullable().describe('A button that is pressed until it is gone, or adds nothing.'),
      scroll: flag().describe('Scrolls to the end until nothing is added.'),
      max_steps: whole(1, 10_000)
        .nullable()
        .describe('Where `more` and `scroll` each stop. With null, a page that has not ended after 100 steps fails.'),
      capture: texts(urlPatternProblem).describe('URL patterns whose responses are kept in the page.'),
      hook: text()
        .nullable()
        .describe("The name of a [hook](hooks.md#drive-the-browser) that gets Playwright's `Page`."),
    }),
  ).describe('The [steps](browser.md) that are taken on a rendered page before it is stored.');
