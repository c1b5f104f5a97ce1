import type { Headers } from '@steadfetch/core';

export const MAX_IDLE_MS = 120_000;

export interface Message {
  method: string;
  path: string;
  /** Lower-case names and their values, in turn. */
  headers: string[];
  body?: string | Buffer;
}

/** Holds back the body of a response, and lets it flow again. */
export interface Flow {
  pause(): void;
  resume(): void;
}

/** Takes one response. It is the part of undici's handler that is used, so that HTTP/2 can call it too. */
export interface Handler {
  onRequestStart(flow: Flow): void;
  onResponseStart(flow: Flow, status: number, headers: Headers): void;
  onResponseData(flow: Flow, chunk: Buffer): void;
  onResponseEnd(): void;
  onResponseError(flow: Flow, error: Error): void;
}

/** Speaks one version of HTTP over one socket, with one request at a time. */
export interface HttpClient {
  readonly version: 1 | 2;
  /** Another request may follow the one that has ended. */
  readonly reusable: boolean;
  dispatch(message: Message, handler: Handler): void;
  close(): void;
}
