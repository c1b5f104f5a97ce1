import type { Headers, Json } from '@steadfetch/core';
import type { CookieJar } from 'tough-cookie';

/** Past this many, a jar takes no new cookies. Browsers keep about 180 for a site. */
const MOST_COOKIES = 1000;
const LONGEST_COOKIE = 8192;

const pairsOf = (header: string | undefined): string[] => header?.split(/;\s*/).filter(Boolean) ?? [];
const nameOf = (pair: string): string => pair.slice(0, Math.max(0, pair.indexOf('='))).trim();

/** Joins two Cookie headers. A cookie of the newer one replaces those of its name in the older one. */
export function mergeCookies(older: string | undefined, newer: string | undefined): string {
  const replaced = new Set(pairsOf(newer).map(nameOf));
  return [...pairsOf(older).filter((pair) => !replaced.has(nameOf(pair))), ...pairsOf(newer)].join('; ');
}

/** A cookie jar that costs nothing until it gets a cookie. */
export class Cookies {
  #jar?: CookieJar;
  /** The cookies that sites have deleted, as `HOST NAME`. A jar forgets those, but one that the user gave must go too. */
  readonly #deleted: string[];

  /** `saved` is what `toJSON` returned. */
  constructor(private readonly saved?: Json) {
    this.#deleted = (saved as { deleted?: string[] } | undefined)?.deleted ?? [];
  }

  /** Puts the cookies for `url` into a request's headers, in place of those with the same names that the user gave. */
  async addTo(headers: Record<string, string>, url: URL): Promise<void> {
    if (!this.#jar && !this.saved) return;
    const given = pairsOf(headers.cookie).filter((pair) => !this.#deleted.includes(`${url.host} ${nameOf(pair)}`));
    headers.cookie = mergeCookies(given.join('; '), (await this.#open()).getCookieStringSync(url.href));
    if (!headers.cookie) delete headers.cookie;
  }

  async namesFor(url: URL): Promise<string[]> {
    return (await this.#open()).getCookiesSync(url.href).map((cookie) => cookie.key);
  }

  /** The cookies that it has for any path of an origin, as text that changes whenever one of them does. */
  async allFor(origin: URL): Promise<string> {
    return (await this.#open()).getCookieStringSync(origin.href, { allPaths: true });
  }

  async take(url: URL, headers: Headers): Promise<void> {
    const lines = [headers['set-cookie'] ?? []].flat().filter((line) => line.length <= LONGEST_COOKIE);
    if (lines.length === 0) return;
    const jar = await this.#open();
    if ((jar.serializeSync()?.cookies.length ?? 0) + this.#deleted.length >= MOST_COOKIES) return;
    for (const line of lines) {
      const cookie = jar.setCookieSync(line, url.href, { ignoreError: true });
      const key = `${url.host} ${cookie?.key}`;
      if (cookie && cookie.TTL() <= 0 && !this.#deleted.includes(key)) this.#deleted.push(key);
    }
  }

  toJSON(): Json | undefined {
    return this.#jar ? ({ ...this.#jar.serializeSync(), deleted: this.#deleted } as Json) : this.saved;
  }

  async #open(): Promise<CookieJar> {
    const { CookieJar } = await import('tough-cookie');
    this.#jar ??= this.saved
      ? CookieJar.deserializeSync(JSON.stringify(this.saved))
      : new CookieJar(undefined, { looseMode: true });
    return this.#jar;
  }
}
