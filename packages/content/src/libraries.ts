import { createRequire } from 'node:module';

// Most runs parse no page, and fewer still want Markdown, so each library loads on first use.
const require = createRequire(import.meta.url);

function lazy<Library>(load: () => Library): () => Library {
  let library: Library | undefined;
  return () => (library ??= load());
}

export const cssSelect = lazy((): typeof import('css-select') => require('css-select'));
export const entities = lazy((): typeof import('entities/decode') => require('entities/decode'));
export const htmlparser2 = lazy((): typeof import('htmlparser2') => require('htmlparser2'));
export const parse5 = lazy((): typeof import('parse5') => require('parse5'));
export const turndown = lazy((): typeof import('turndown') => require('turndown'));
export const readability = lazy((): typeof import('@mozilla/readability') => require('@mozilla/readability'));
export const linkedom = lazy((): typeof import('linkedom') => require('linkedom'));
export const whatwg = lazy((): typeof import('@exodus/bytes/whatwg.js') => require('@exodus/bytes/whatwg.js'));

/** Loads what a run's `extract` needs now, for a process that may later have no file descriptor to load it with. */
export function loadParsers(rules: object = {}): void {
  for (const load of [cssSelect, entities, htmlparser2, parse5]) load();
  const written = JSON.stringify(rules);
  if (/::(markdown|article)/.test(written)) turndown();
  if (written.includes('::article')) for (const load of [readability, linkedom]) load();
}
