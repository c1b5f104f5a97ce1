import { createRequire } from 'node:module';

// Most runs parse no page, so these 150 ms of libraries load on first use.
const require = createRequire(import.meta.url);

function lazy<Library>(load: () => Library): () => Library {
  let library: Library | undefined;
  return () => (library ??= load());
}

export const cssSelect = lazy((): typeof import('css-select') => require('css-select'));
export const htmlparser2 = lazy((): typeof import('htmlparser2') => require('htmlparser2'));
export const parse5 = lazy((): typeof import('parse5') => require('parse5'));
export const treeAdapter = lazy((): typeof import('parse5-htmlparser2-tree-adapter') =>
  require('parse5-htmlparser2-tree-adapter'),
);

/** Loads them all now, for a process that may later have no file descriptor to load them with. */
export function loadParsers(): void {
  for (const load of [cssSelect, htmlparser2, parse5, treeAdapter]) load();
}
