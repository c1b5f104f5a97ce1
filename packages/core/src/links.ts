import type { Bound, Reason, ResultState } from './records.ts';

/** An http(s) URL that a page leads to: normalised, without anchor or userinfo. */
export interface FoundLink {
  url: string;
  /**
   * A `link` is one to follow. `next` is a link to the next page, and `cursor` a next page that was worked out from the
   * policy. An `other`, such as an image, is only checked. A `file` is the value of a rule with `as: file`.
   */
  kind: 'link' | 'next' | 'cursor' | 'other' | 'file';
  /** It leads to the next page under `--follow links`, and so has its page's depth. */
  sameDepth?: true;
  /** It is asked for with its page's method and headers, and with this body. */
  repeats?: { body?: string };
  /** Its text, under --check-links or in a crawl that is signed in. */
  text?: string;
}

/** A page's links, each URL once. */
export interface FoundLinks {
  links: FoundLink[];
  /** The URLs of its links that no `links` rule took. */
  ruledOut?: string[];
  /** The page asks robots not to follow them. */
  nofollow: boolean;
  /** Each `links` rule that was applied, and whether it gave a link. */
  rules: Record<string, boolean>;
}

/** A link that a crawl did not follow, to a URL that the run does not have. */
export interface LeftOutLink {
  found_on: string;
  url: string;
  left_out: Bound | 'links_rule';
}

/** One link of one page, with what became of its URL. */
export interface Link {
  found_on: string;
  url: string;
  /** The link's text, or an image's `alt`. */
  text: string;
  state: ResultState;
  reason: Reason | null;
  http_status: number | null;
}
