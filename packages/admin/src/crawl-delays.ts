import type { Settings } from '@steadfetch/core';
import { robotsWithDelay, type Store } from '@steadfetch/store';

/** The seconds between requests that a host's robots.txt asks of a client with these settings, if it is obeyed. */
export type CrawlDelayOf = (host: string, settings: Settings) => number | null;

export async function crawlDelays(store: Store, hosts: string[]): Promise<CrawlDelayOf> {
  const files = await robotsWithDelay(store.db, hosts);
  if (files.length === 0) return () => null;
  // Most commands that ask for a status never need the package that reads pages.
  const { parseRobots } = await import('@steadfetch/content');
  return (host, { robots, headers, max_hint_seconds }) => {
    if (robots === 'ignore') return null;
    const delays = files.flatMap(
      (file) => (file.host === host && parseRobots(file.rules, headers['user-agent']).crawlDelaySeconds) || [],
    );
    return delays.length > 0 ? Math.min(Math.max(...delays), max_hint_seconds) : null;
  };
}
