// The options of a run. The flags, the library's checks, the HTTP API and the intake queue are all made from this table.

export const CRAWL_SCOPES = ['host', 'path', 'domain', 'any'] as const;
export type CrawlScope = (typeof CRAWL_SCOPES)[number];

/** What a user may choose for a run, beside its policy. An option that is left out keeps the run's present value. */
export interface CrawlOptions {
  /** Adds the links on each page, or only its next page. */
  follow?: 'links' | 'next';
  /** Inputs are at depth 0. The default is 5 for `links`, and none for `next`. */
  maxDepth?: number;
  /** The most URLs that the run may have. */
  maxPages?: number;
  /** An earlier run, or a pattern such as `shop-*`: requests are conditional, and `changed` and `change` compare with it. */
  since?: string;
  /** Where found links may lead, measured from their input URL. The default is `host`. */
  scope?: CrawlScope;
  /** Patterns such as `/docs/*`. A found link, or a URL of a sitemap, must match one of them. */
  include?: string[];
  /** Patterns that a found link, or a URL of a sitemap, must not match. */
  exclude?: string[];
  /** Keeps every link, image, script and stylesheet of each page, and asks for the status of those not followed. */
  checkLinks?: boolean;
  /** The least percentage of the URLs that must succeed. It takes the place of the policy's `require.ok`. */
  failUnder?: number;
}

export type RunOption = { description: string } & (
  | { type: 'choice'; choices: readonly [string, ...string[]] }
  | { type: 'count'; least: number }
  | { type: 'run' | 'percentage' | 'patterns' | 'switch' }
);

const DEFINITIONS: Record<keyof CrawlOptions, RunOption> = {
  follow: {
    type: 'choice',
    choices: ['links', 'next'],
    description: 'crawl: follow the links on each page, or only the link to its next page',
  },
  maxDepth: {
    type: 'count',
    least: 0,
    description: 'the most links to follow from an input (default: 5 for links, no limit for next)',
  },
  maxPages: { type: 'count', least: 1, description: 'the most URLs that the run may have' },
  since: {
    type: 'run',
    description:
      'compare each URL with its last good copy in this run, or in the runs that match a pattern such as shop-*',
  },
  scope: {
    type: 'choice',
    choices: CRAWL_SCOPES,
    description:
      "where links may lead: the input URL's host, folder or registrable domain, or anywhere (default: host)",
  },
  include: { type: 'patterns', description: 'take only links and sitemap URLs that match a pattern such as /docs/*' },
  exclude: { type: 'patterns', description: 'leave out links and sitemap URLs that match a pattern such as *.pdf' },
  checkLinks: {
    type: 'switch',
    description: "record each page's links, and check the status of those that are not followed",
  },
  failUnder: {
    type: 'percentage',
    description: 'the run has a problem if a smaller percentage of its URLs succeeds; rejected rows count as failures',
  },
};

/** `key` is the library's name, `field` that of the HTTP API and the intake queue, and `flag` the command line's. */
export type NamedRunOption = RunOption & { key: keyof CrawlOptions; field: string; flag: string };

export const RUN_OPTIONS: NamedRunOption[] = Object.entries(DEFINITIONS).map(([key, option]) => {
  const words = key.split(/(?=[A-Z])/).map((word) => word.toLowerCase());
  return { ...option, key: key as keyof CrawlOptions, field: words.join('_'), flag: `--${words.join('-')}` };
});

export const LARGEST_COUNT = 2_000_000_000;
export const MOST_PATTERNS = 1000;
