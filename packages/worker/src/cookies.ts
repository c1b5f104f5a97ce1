import type { Headers, Json } from '@steadfetch/core';
import type { CookieJar } from 'tough-cookie';

/** Past this many, a jar takes no new cookies. Browsers keep about 180 for a site. */
const MOST_COOKIES = 1000;
const LONGEST_COOKIE = 8192;

/** A cookie jar that costs nothing until it gets a cookie. */
export class Cookies {
  #jar?: CookieJar;

  constructor(private readonly saved?: Json) {}

  async headerFor(url: URL): Promise<string> {
    return this.#jar || this.saved ? (await this.#open()).getCookieStringSync(url.href) : '';
  }

  async take(url: URL, headers: Headers): Promise<void> {
    const lines = [headers['set-cookie'] ?? []].flat().filter((line) => line.length <= LONGEST_COOKIE);
    if (lines.length === 0) return;
    const jar = await this.#open();
    if ((jar.serializeSync()?.cookies.length ?? 0) >= MOST_COOKIES) return;
    for (const line of lines) jar.setCookieSync(line, url.href, { ignoreError: true });
  }

  toJSON(): Json | undefined {
    return this.#jar ? (this.#jar.serializeSync() as Json) : this.saved;
  }

  async #open(): Promise<CookieJar> {
    const { CookieJar } = await import('tough-cookie');
    this.#jar ??= this.saved
      ? CookieJar.deserializeSync(JSON.stringify(this.saved))
      : new CookieJar(undefined, { looseMode: true });
    return this.#jar;
  }
}
