import { setTimeout as sleep } from 'node:timers/promises';
import { type BrowserSettings, messageOf, type Timeouts } from '@steadfetch/core';
import type { Locator, Page } from 'playwright-core';
import type { Deadline } from '../timing/deadline.ts';
import { measure, scrollToEnd } from './in-page.ts';
import type { Relay } from './relay.ts';

/** Where the policy sets no `max_steps`, a page that has not ended after this many steps fails. */
const MAX_STEPS = 100;
/** A script may add its items, or show its button again, after a timer. A list has ended only when it stays as it is for this long. */
const END_MS = 2000;
const POLL_MS = 100;

interface Stage {
  page: Page;
  relay: Relay;
  deadline: Deadline;
  timeouts: Timeouts;
  /** Waits until the page has loaded, and asks for nothing more. */
  settle(): Promise<void>;
}

/** Takes a policy's `click`, `wait_for`, `more` and `scroll` on a page that has loaded. */
export class Steps {
  /** The step that is being taken, as the policy writes it. */
  current: string | undefined;
  readonly #waitSeconds: number;
  /** The most that the page has held, by each measure. */
  #most: number[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly settings: BrowserSettings,
  ) {
    this.#waitSeconds = Math.min(stage.timeouts.read_seconds, stage.timeouts.total_seconds);
  }

  /** Returns why a step failed, if one did. `onPaging` is called before the steps that lengthen a list. */
  async run(onPaging: () => void): Promise<string | undefined> {
    const { click, wait_for, more, scroll } = this.settings;
    try {
      for (const selector of [click].flat())
        await this.#take(`click "${selector}"`, () => this.#clickIfThere(selector));
      if (wait_for) await this.#take(`wait_for "${wait_for}"`, () => this.#waitFor(wait_for));
      if (more || scroll) onPaging();
      if (more) await this.#take(`more "${more}"`, () => this.#pressToEnd(more));
      if (scroll) await this.#take('scroll', () => this.#repeat(() => this.#scroll()));
      return undefined;
    } catch (error) {
      return `the step ${this.current} failed: ${messageOf(error).split('\n', 1)[0]}`;
    } finally {
      this.current = undefined;
    }
  }

  #take(name: string, step: () => Promise<void>): Promise<void> {
    this.current = `browser.${name}`;
    this.stage.relay.beginStep();
    return step();
  }

  #shown(selector: string): Locator {
    return this.stage.page.locator(`css=${selector}`).filter({ visible: true });
  }

  async #clickIfThere(selector: string): Promise<void> {
    const element = this.#shown(selector).first();
    if ((await element.count()) === 0) return;
    await this.#click(element);
    await this.stage.settle();
  }

  async #click(element: Locator): Promise<void> {
    const click = element.click({ timeout: this.#waitSeconds * 1000, noWaitAfter: true });
    await this.stage.deadline.pauseFor(click).catch((error: Error) => {
      if (error.name !== 'TimeoutError') throw error;
      const why = error.message.includes('intercepts pointer events')
        ? 'another element covers it; name what closes that one in browser.click'
        : 'it is disabled, hidden or moving';
      throw new Error(`it could not be clicked within ${this.#waitSeconds} s, as ${why}`);
    });
  }

  async #waitFor(selector: string): Promise<void> {
    const isThere = async (): Promise<boolean> => (await this.stage.page.locator(`css=${selector}`).count()) > 0;
    if (await isThere()) return;
    if (!(await this.#until(isThere, this.#waitSeconds * 1000)))
      throw new Error(`nothing matched it within ${this.#waitSeconds} s; check the selector, or raise the timeouts`);
    await this.stage.settle();
  }

  #pressToEnd(selector: string): Promise<void> {
    const { page, relay } = this.stage;
    const button = this.#shown(selector).and(page.locator(':not(:disabled, [aria-disabled="true"])')).first();
    const press = async (): Promise<void> => {
      const { document } = relay;
      await this.#click(button);
      await this.stage.settle();
      if (relay.document !== document)
        throw new Error('it leads to another page, which would replace this one; use next and --follow next');
    };
    return this.#repeat(press, () => this.#until(async () => (await button.count()) > 0, END_MS));
  }

  async #scroll(): Promise<void> {
    await this.stage.page.evaluate(scrollToEnd);
    await this.stage.settle();
  }

  /** Repeats an action while it is possible and adds to the page. */
  async #repeat(act: () => Promise<void>, isPossible = async (): Promise<boolean> => true): Promise<void> {
    const { max_steps } = this.settings;
    await this.#hasGrown();
    for (let steps = 0; steps !== max_steps && (await isPossible()); steps++) {
      if (steps === MAX_STEPS && max_steps === null)
        throw new Error(`the page had not ended after ${MAX_STEPS} steps; set browser.max_steps to say how far to go`);
      this.stage.relay.beginStep();
      await act();
      if (!(await this.#until(() => this.#hasGrown(), END_MS))) return;
    }
  }

  async #hasGrown(): Promise<boolean> {
    const [before, now] = [this.#most, await this.stage.page.evaluate(measure)];
    this.#most = now.map((size, index) => Math.max(size, before[index] ?? 0));
    return now.some((size, index) => size > (before[index] ?? 0));
  }

  /** Whether a condition comes to hold within `ms`. A request that is still waiting for the host's limits then is seen to its end. */
  async #until(holds: () => Promise<boolean>, ms: number): Promise<boolean> {
    const { deadline, settle } = this.stage;
    for (const end = performance.now() + ms; performance.now() < end && !deadline.stopped; ) {
      if (await holds()) return true;
      await deadline.pauseFor(sleep(POLL_MS));
    }
    await settle();
    return holds();
  }
}
