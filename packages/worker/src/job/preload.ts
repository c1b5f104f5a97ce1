import { loadParsers } from '@steadfetch/content';
import { readsLinks } from '../page/links.ts';
import type { JobAttempt } from './attempt.ts';

let loading: Promise<unknown> | undefined;

/**
 * Loads the libraries that are otherwise loaded on first use. Once sockets have taken every file descriptor, a load
 * fails, and Node remembers that for the life of the process.
 */
export function preload({ settings, run }: JobAttempt): Promise<unknown> {
  if (readsLinks(run) || settings.expect.selector || Object.keys(settings.extract).length > 0) loadParsers();
  loading ??= Promise.allSettled([import('tough-cookie'), import('socks')]);
  return loading;
}
