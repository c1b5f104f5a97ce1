import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, ServiceError } from './errors.ts';

/** The part of a logger that is used. A pino logger is one. */
export interface Log {
  debug(fields: object, message: string): void;
  info(fields: object, message: string): void;
  warn(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

const RETRY_MS = 250;

/** Follows whether one service works, so that an outage is logged once, and so is its end. */
export class Outage {
  #since: number | null = null;

  constructor(
    private readonly service: string,
    private readonly log: Log,
  ) {}

  get ongoing(): boolean {
    return this.#since !== null;
  }

  failed(error: unknown): void {
    if (this.#since !== null) return;
    this.#since = performance.now();
    this.log.warn({ service: this.service, cause: messageOf(error) }, `${this.service} is unavailable; waiting for it`);
  }

  worked(): void {
    if (this.#since === null) return;
    const seconds = Math.round((performance.now() - this.#since) / 100) / 10;
    this.#since = null;
    this.log.info({ service: this.service, seconds }, `${this.service} is back`);
  }

  /** Calls `action` until the service takes it. Errors that are not the service's are thrown. */
  async outlast<T>(action: () => Promise<T>, signal: AbortSignal): Promise<T> {
    for (;;) {
      try {
        const value = await action();
        this.worked();
        return value;
      } catch (error) {
        if (!(error instanceof ServiceError) || signal.aborted) throw error;
        this.failed(error);
        await sleep(RETRY_MS);
      }
    }
  }
}

/** A service's address for a message: no user, password or parameters. */
export function addressOf(url: string): string {
  const parsed = URL.parse(url);
  return parsed?.host ? `${parsed.protocol}//${parsed.host}${parsed.pathname}` : 'its local socket';
}
