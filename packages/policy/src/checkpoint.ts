import type { Json } from '@steadfetch/core';
import type { History } from './history.ts';

/** Where a chain of redirects has got to. */
export interface Hop {
  url: string;
  method: string;
  count: number;
  /** A request before this one is unsafe to repeat, so the chain must never begin again. */
  pastUnsafe?: boolean;
  /** A redirect has turned the record's method into GET, so its body is no longer sent. */
  becameGet?: boolean;
}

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

/** What the command `retry` must begin with, so that it does not repeat a request that may have been acted on. */
export const retryCheckpointOf = ({ hop, sending }: Checkpoint): Checkpoint => ({
  hop: hop?.pastUnsafe ? hop : undefined,
  sending,
});
