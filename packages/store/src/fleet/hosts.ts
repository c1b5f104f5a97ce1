import { batched, type JsonObject } from '@steadfetch/core';
import { type Database, safeJson } from '../database/database.ts';

/** One client's attempts at one origin's robots.txt. `client` is a digest of its User-Agent, route and time-outs. */
export interface RobotsKey {
  origin: string;
  client: string;
}

/** Where the reading of one origin's robots.txt stands. Times are on the database's clock. */
export interface RobotsLease {
  rules: string | null;
  /** The site answered 401 or 403, so the empty rules hold for this client alone. */
  refused: boolean;
  ageMs: number | null;
  /** It is this worker's turn to read it. */
  mine: boolean | null;
  busy: boolean;
  failures: number;
  failingSince: number | null;
  waitMs: number | null;
  error: string | null;
}

/** The end of a turn: with the rules, with an error and a backoff, or with neither. */
export interface RobotsReading extends RobotsKey {
  rules?: string;
  refused?: boolean;
  error?: string;
  waitMs?: number;
}

/** What the fleet remembers of hosts: the gate's memory, and robots.txt. */
export class Hosts {
  constructor(private readonly db: Database) {}

  async recall(names: string[]): Promise<Record<string, JsonObject>> {
    const rows = await this.db.rows<{ name: string; memory: JsonObject }>(
      `select name, memory from unnest($1::text[]) n (wanted),
         lateral (select * from steadfetch.hosts where name = n.wanted limit 1) h`,
      [names],
    );
    return Object.fromEntries(rows.map((row) => [row.name, row.memory]));
  }

  /** Of two memories of one host, the later one stays. */
  readonly remember: (note: { name: string; memory: object; at: number }) => Promise<void> = batched(async (notes) => {
    await this.db.rows(
      `insert into steadfetch.hosts as h
       select distinct on (name) * from json_to_recordset($1) as n (name text, memory jsonb, at float8) order by name, at desc
       on conflict (name) do update set memory = excluded.memory, at = excluded.at where excluded.at >= h.at`,
      [safeJson(notes)],
    );
    return [];
  });

  /** The keys are distinct. */
  leaseRobots(worker: string, keys: RobotsKey[]): Promise<RobotsLease[]> {
    return this.db.call('lease_robots', worker, safeJson(keys));
  }

  /** The readings have distinct keys. */
  saveRobots(readings: RobotsReading[]): Promise<void> {
    return this.db.call('save_robots', safeJson(readings));
  }

  /** Lets these hosts' robots.txt be tried afresh where it could not be had, and with `expire` also where it could. */
  async forgiveRobots(hosts: string[], expire: boolean): Promise<void> {
    await this.db.rows(
      `update steadfetch.robots set failures = 0, failing_since = null, retry_at = null, fetched_at = null
       where origin = any($1) and (rules is null or $2)`,
      [hosts.flatMap((host) => [`http://${host}`, `https://${host}`]), expire],
    );
  }
}
