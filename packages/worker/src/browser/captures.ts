import { urlMatcher } from '@steadfetch/config';
import { Page } from '@steadfetch/content';
import type { Answer, Settings } from '@steadfetch/core';
import type { Fault, Redirect, Success } from '@steadfetch/policy';
import type { PageRequest } from '@steadfetch/transport';

/** JSON stays as it was written, so that no long number is rounded. Any other text becomes a JSON string. */
function asJson(text: string): string {
  try {
    JSON.parse(text);
    return text;
  } catch {
    return JSON.stringify(text);
  }
}

/** In JSON a `<` can stand only within a string. There it is escaped, so that no text can end the element. */
export function scriptOf(url: string, text: string): string {
  const attribute = url.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
  const json = asJson(text).replaceAll('<', '\\u003c');
  return `<script type="application/json" data-response="${attribute}">${json}</script>`;
}

/** The responses that `browser.capture` keeps, in the order of their requests. */
export class Captures {
  readonly #scripts: string[] = [];
  /** Where a wanted request was redirected to. */
  readonly #redirected = new Set<string>();
  #bytes = 0;

  /** If the policy wants a request's response, holds a place for it, and returns the function that takes its outcome. */
  reserve(
    { url, method }: PageRequest,
    { browser, charset, max_body_bytes }: Settings,
  ): ((outcome: Success<Answer> | Fault | Redirect) => void) | null {
    const isWanted =
      this.#redirected.has(url.href) || [browser.capture].flat().some((pattern) => urlMatcher(pattern)(url.href));
    if (!isWanted || method === 'OPTIONS') return null;
    const place = this.#scripts.push('') - 1;
    return (outcome) => {
      if (outcome.type === 'redirect') this.#redirected.add(outcome.url.href);
      // Past the limit the page fails as too large, so nothing more needs to be held.
      if (outcome.type !== 'success' || outcome.page.body.length === 0 || this.#bytes > max_body_bytes) return;
      const script = scriptOf(url.href, new Page(url.href, outcome.page, charset).text ?? '');
      this.#scripts[place] = script;
      this.#bytes += Buffer.byteLength(script);
    };
  }

  get html(): string {
    return this.#scripts.join('');
  }
}
