import { createHash } from 'node:crypto';
import type { RouteDefinition } from './settings.ts';

/** Tells apart two policies' routes of one name, by where they lead. A change of price leaves it the same. */
export const routeDigest = ({ proxies, proxies_file, api }: RouteDefinition): string =>
  createHash('sha256')
    .update(JSON.stringify([proxies, proxies_file, api]))
    .digest('hex')
    .slice(0, 12);
