import { hostRegex } from '@steadfetch/config';
import { batched } from '@steadfetch/core';
import { type Database, safeJson } from '../database/database.ts';

/** Results and events on their way out. They are recorded in the transaction that causes them. */
export class Deliveries {
  constructor(private readonly db: Database) {}

  /** A delivery has arrived, or with `error` is given up on. */
  readonly end: (ending: { ticket: number; error: string | null }) => Promise<void> = batched(async (endings) => {
    const errors = JSON.parse(safeJson(endings.map((ending) => ending.error)));
    await this.db.call(
      'end_deliveries',
      endings.map((ending) => ending.ticket),
      errors,
      false,
    );
    return [];
  });

  /** Puts deliveries back, to be handed out again under new tickets. */
  release(tickets: number[]): Promise<void> {
    return this.db.call('end_deliveries', tickets, null, true);
  }

  async isQueued(ticket: number): Promise<boolean> {
    const rows = await this.db.rows("select from steadfetch.deliveries where ticket = $1 and state = 'queued'", [
      ticket,
    ]);
    return rows.length > 0;
  }

  /** Tickets of a queue that should have a job by now. */
  async outstanding(queue: string, olderThanMs: number): Promise<number[]> {
    const rows = await this.db.rows<{ ticket: number }>(
      `select d.ticket from steadfetch.runs r, lateral (
         select ticket from steadfetch.deliveries
         where run = r.id and state = 'queued' and queued_at < now() - $2 * interval '1 ms' limit 1000) d
       where r.closed_at is null and r.queue = $1`,
      [queue, olderThanMs],
    );
    return rows.map((row) => row.ticket);
  }

  /** Sends again what could not be delivered, and returns how many. */
  retry(run: number, only: { host?: string; url?: string; ticket?: number }): Promise<number> {
    return this.db.call('redeliver', run, only.host && hostRegex(only.host), only.url, only.ticket);
  }

  /** How many of a run's notifications are still on their way. */
  async notices(run: number): Promise<number> {
    const rows = await this.db.rows(
      "select from steadfetch.deliveries where run = $1 and state in ('waiting', 'queued') and event is not null",
      [run],
    );
    return rows.length;
  }

  /** Why a result of the run could not be delivered. */
  async lastError(run: number): Promise<string | null> {
    const [row] = await this.db.rows<{ error: string }>(
      "select error from steadfetch.deliveries where run = $1 and state = 'failed' order by ticket desc limit 1",
      [run],
    );
    return row?.error ?? null;
  }
}
