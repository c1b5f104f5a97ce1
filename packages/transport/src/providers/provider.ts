import type { Answer, Headers } from '@steadfetch/core';
import type { SessionFormat } from './session-id.ts';

export type Params = Record<string, string>;

/** The request that the target is to receive. */
export interface PageRequest {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: string | Buffer;
}

/** The request that the API is to receive. `query` is added to that of the endpoint. */
export interface Call {
  method: string;
  query?: Params;
  headers: Record<string, string>;
  body?: string | Buffer;
}

/** Why an API answered in the target's place. */
export type Cause =
  | 'key'
  | 'credit'
  | 'endpoint'
  /** The account, or the whole API, takes no more requests for now. */
  | 'limit'
  /** The API takes no more requests for this host for now. */
  | 'host_limit'
  /** It finds the URL or a parameter invalid. */
  | 'invalid'
  | 'forbidden_target'
  | 'unknown_host'
  | 'no_target'
  | 'unreadable';

/** The target's answer, as an API gave it. */
export interface ApiAnswer extends Answer {
  /** The body ends at the API's size limit, and not where the target ended it. */
  truncated?: boolean;
}

/** What is particular to one scraping API. Its functions do no I/O. */
export interface Provider {
  /** Whether the page comes inside a JSON document, which must be read whole. */
  wrapsPage: boolean;
  /** The response header that states the cost. */
  costHeader?: string;
  sessionFormat?: SessionFormat;
  /** The methods that it can send to a target. The default is any. */
  methods?(params: Params): string[];
  /** Where a parameter makes the API discard headers: its name, and the headers that still reach the target. */
  discardsHeaders?(params: Params): { param: string; except?: RegExp } | undefined;
  /** Matches the parameters that render a page or convert it. robots.txt is asked for without them. */
  converting?: RegExp;
  call(page: PageRequest, params: Params, key: string): Call;
  /** Where the reply's body is the target's own, the target's status. It decides how much of the body is read. */
  targetStatus?(status: number, headers: Headers): number | undefined;
  /** The target's answer, or the reason why there is none. */
  read(reply: Answer, params: Params): ApiAnswer | Cause;
}

/** A provider that a policy chooses by name. */
export interface NamedProvider extends Provider {
  endpoint: string;
}
