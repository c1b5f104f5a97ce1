import type { Json } from '@steadfetch/core';
import type { History } from '@steadfetch/policy';
import type { Hop } from '../request/redirects.ts';

/** What the ledger keeps for a URL between its jobs. It is stored as JSON, so its names cannot change. */
export interface Checkpoint {
  history?: History;
  /** A request that is unsafe to repeat may be on its way. */
  sending?: boolean;
  /** Where its redirects had got to, with their cookies. */
  hop?: Hop;
  cookies?: Json;
  /** The attempt that those redirects belong to has been counted already. */
  counted?: boolean;
  /** It has been put behind its lane's other URLs once. */
  sentToBack?: boolean;
  /** When the attempt that is under way had its credentials refused. */
  refusedAt?: number;
  /** How many browsers crashed on it. */
  crashes?: number;
}

/** The checkpoint that a `retry` must begin with, so that it does not repeat a request that may have been acted on. */
export const retryCheckpointOf = ({ hop, sending }: Checkpoint): string | undefined =>
  hop?.pastUnsafe || sending ? JSON.stringify({ hop: hop?.pastUnsafe ? hop : undefined, sending }) : undefined;
