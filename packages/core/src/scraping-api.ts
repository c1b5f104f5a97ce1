export const PROVIDER_NAMES = ['scraperapi', 'scrapingbee', 'zyte', 'oxylabs'] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

/** `{session}`, or `{session:N}` for an id of 1 to 64 characters. */
export const SESSION_PLACEHOLDER = /\{session(?::([1-9]|[1-5]\d|6[0-4]))?\}/g;

/**
 * These replace the built-in values for a request through an API. ScraperAPI takes up to 70 s, ScrapingBee 140 s and
 * Oxylabs 150 s, and a request that is cut off is still billed.
 */
export const API_DEFAULTS = { timeouts: { read_seconds: 180, total_seconds: 240 }, deadline_seconds: 600 };

interface Additions {
  params?: Record<string, string>;
  headers?: Record<string, string>;
}

/** An API that takes the page's URL in its query, and answers with the page. */
export interface CustomApi extends Additions {
  provider?: never;
  key?: never;
  endpoint: string;
  /** The default is `url`. */
  url_param?: string;
  cost_header?: string;
  status_header?: string;
}

export interface ProviderApi extends Additions {
  provider: ProviderName;
  /** A variable, such as `${ZYTE_KEY}`. */
  key: string;
  endpoint?: string;
  url_param?: never;
  cost_header?: never;
  status_header?: never;
}

export type ScrapingApi = CustomApi | ProviderApi;
