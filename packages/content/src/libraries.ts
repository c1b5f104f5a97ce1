import { createRequire } from 'node:module';

// Most runs parse no page, so each library loads on first use.
const require = createRequire(import.meta.url);

export function lazy<Library>(load: () => Library): () => Library {
  let library: Library | undefined;
  return () => (library ??= load());
}

export const cssSelect = lazy((): typeof import('css-select') => require('css-select'));
export const entities = lazy((): typeof import('entities/decode') => require('entities/decode'));
export const htmlparser2 = lazy((): typeof import('htmlparser2') => require('htmlparser2'));
export const parse5 = lazy((): typeof import('parse5') => require('parse5'));
export const whatwg = lazy((): typeof import('@exodus/bytes/whatwg.js') => require('@exodus/bytes/whatwg.js'));

/** Loads the libraries that selectors need now, for a process that may later have no file descriptor to load it with. */
export function loadParsers(): void {
  for (const load of [cssSelect, entities, htmlparser2, parse5]) load();
}
