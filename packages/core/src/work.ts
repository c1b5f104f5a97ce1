/** One URL's job. It holds no header, body or cookie. */
export interface UrlJob {
  url: string;
  /** The ledger's claim, which is also the job's id. */
  ticket: number;
  run: number;
  seq: number;
  /** The version of the controls under which it was claimed. */
  version: number;
  /** The host that it waited for, and since when that host has had this run's URLs to take. */
  host: string;
  since: number;
  /** When an operator's pause of that host last ended. */
  released?: number;
  /** The ledger knows more about it than its URL. */
  detailed?: true;
  urgent?: true;
  /** It may be an open breaker's probe, and asks for `witness` in its own stead if there is one. */
  probe?: true;
  witness?: string;
  /** Other runs that are active on its host. */
  rivals?: number[];
}

/** A result (`seq`) on its way to `deliver`, or an `event` on its way to `notify`. */
export interface DeliveryJob {
  ticket: number;
  run: number;
  run_id: string;
  seq: number | null;
  event: string | null;
}

/** What the ledger has just handed out, and when it will have more. */
export interface Work {
  queue: string;
  jobs: UrlJob[];
  deliveries: DeliveryJob[];
  wakeMs: number | null;
}

export const FLEET_QUEUE = 'steadfetch-fetch';
