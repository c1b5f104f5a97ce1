import type { Answer, BrowserSettings, Json, Reply, Timeouts } from '@steadfetch/core';
import type { Page } from 'playwright-core';

/** A request that a page makes. It has the browser's cookies, and the browser follows its redirects. */
export interface PageRequest {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: Buffer;
  /** `main` is the top-level document, `data` a script's fetch or XHR, and `other` anything else, a hook's requests too. */
  kind: 'main' | 'data' | 'other';
  /** Aborts when the render ends. */
  signal: AbortSignal;
}

export type BrowserHook = (page: Page) => unknown;

export interface RenderJob {
  url: string;
  /** By lower-case name. They go to the origin of `url` alone, except for `user-agent`. */
  headers: Record<string, string>;
  /** `total_seconds` bounds the page's own time, and again that of each step. It stands still while a `send` is pending. */
  timeouts: Timeouts;
  maxBodyBytes: number;
  maxRedirects: number;
  signal?: AbortSignal;
  /** Cookies and local storage, as an earlier render returned them. */
  storage: Json | null;
  /** The page's only way to the network. */
  send: (request: PageRequest) => Promise<Reply>;
  /** The steps for the document that has loaded. */
  steps?: () => BrowserSettings;
  /** Called before `more` or `scroll` begins to lengthen the page. */
  onPaging?: () => void;
  /** HTML to put at the end of the page. */
  appendix?: () => string;
  /** The user's code for the document that has loaded, if there is any. */
  hook?: () => BrowserHook | undefined;
  /** How long in all to wait for a document that is as given to become complete. Zero says that it is. */
  waitMs?: (rendered: () => Promise<Answer>) => Promise<number>;
}

export interface Rendering {
  /** The main document, with the DOM as its body. One that is not a 2xx HTML page is as it was sent. */
  outcome: Reply;
  finalUrl: string;
  /** Which step failed, and why. The page is as that step left it. */
  failedStep?: string;
  storage: Json | null;
}
