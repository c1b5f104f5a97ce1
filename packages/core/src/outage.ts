import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ServiceError } from './errors.ts';
import type { ServiceOutage } from './records.ts';

/** The part of a logger that is used. A pino logger is one. */
export interface Log {
  debug(fields: object, message: string): void;
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

const RETRY_MS = 250;

/**
 * Follows whether one service works, so that an outage is logged once, and so is its end. A full disk refuses some
 * calls and takes others, so the outage lasts until every call that has failed has got through.
 */
export class Outage {
  #current: { since: number; cause: string } | null = null;
  #endedAt = -Infinity;
  #failingCalls = 0;

  constructor(
    private readonly service: string,
    private readonly log: Log,
  ) {}

  get ongoing(): boolean {
    return this.#current !== null;
  }

  /** The service and the cause, while the outage lasts. */
  report(): ServiceOutage | null {
    return this.#current && { service: this.service, cause: this.#current.cause };
  }

  /** Whether the service has been unavailable at some time in the last `ms`. */
  happenedWithin(ms: number): boolean {
    return this.ongoing || performance.now() - this.#endedAt < ms;
  }

  failed(error: unknown): void {
    if (this.#current) return;
    const { service } = this;
    const cause = messageOf(error);
    this.#current = { since: performance.now(), cause };
    this.log.warn({ service, cause }, `${service} is unavailable; waiting for it`);
  }

  worked(): void {
    if (!this.#current || this.#failingCalls > 0) return;
    this.#endedAt = performance.now();
    const seconds = Math.round((this.#endedAt - this.#current.since) / 100) / 10;
    this.#current = null;
    this.log.info({ service: this.service, seconds }, `${this.service} is back`);
  }

  /** Calls `action` until the service takes it. An error that is not a `ServiceError` is thrown. */
  async retryUntilAvailable<T>(action: () => Promise<T>, signal: AbortSignal): Promise<T> {
    let failing = false;
    let value: T;
    try {
      for (;;) {
        try {
          value = await action();
          break;
        } catch (error) {
          if (!(error instanceof ServiceError) || signal.aborted) throw error;
          if (!failing) this.#failingCalls++;
          failing = true;
          this.failed(error);
          await sleep(RETRY_MS);
        }
      }
    } finally {
      if (failing) this.#failingCalls--;
    }
    this.worked();
    return value;
  }
}

/** A service's address for a message: no user, password or parameters. */
export function addressOf(url: string): string {
  const parsed = URL.parse(url);
  return parsed?.host ? `${parsed.protocol}//${parsed.host}${parsed.pathname}` : 'its local socket';
}
