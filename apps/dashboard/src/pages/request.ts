import type { Inspector } from '@steadfetch/admin';
import type { Client } from '@steadfetch/sdk/client';
import type { Recent } from '../recent.ts';
import type { HtmlPage } from '../view/layout.ts';

/** What a page is drawn from, and what an action works with. */
export interface PageRequest {
  client: Client;
  inspector: Inspector;
  recent: Recent;
  params: { run?: string; position?: string };
  /** The address's or the form's fields, without outer spaces and without those that were left empty. */
  query: Record<string, unknown>;
}

export type View = (request: PageRequest) => Promise<HtmlPage>;

/** Does what a form asks. It says what came of it or what still hinders it, or gives the address of a question to answer first. */
export type Action = (request: PageRequest) => Promise<{ done: string } | { hindered: string } | { ask: string }>;
