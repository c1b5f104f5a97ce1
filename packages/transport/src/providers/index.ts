import type { ProviderName } from '@steadfetch/core';
import { oxylabs } from './oxylabs.ts';
import type { NamedProvider } from './provider.ts';
import { scraperapi } from './scraperapi.ts';
import { scrapingbee } from './scrapingbee.ts';
import { zyte } from './zyte.ts';

export const PROVIDERS: Record<ProviderName, NamedProvider> = { scraperapi, scrapingbee, zyte, oxylabs };
