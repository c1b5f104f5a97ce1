import { type Failure, failure, type Headers, header, type Outcome } from '@steadfetch/core';
import type { Dispatcher } from 'undici';
import { Body, type BodyOwner, type BodyRules, cannotFit, tooLarge } from './body.ts';
import { codingsOf } from './codings.ts';
import type { Connection } from './connection.ts';
import type { Deadline } from './deadline.ts';
import { exchangeFailure, Fault, type Stage } from './faults.ts';
import { headersOf, type Plan, pathOf } from './plan.ts';
import type { Request } from './request.ts';

const EVIDENCE_BYTES = 64 * 1024;
const NO_BODY = Buffer.alloc(0);

/** One request and its answer on an open connection, as an undici handler, with no stream in between. */
export class Receiver implements Dispatcher.DispatchHandler, BodyOwner {
  /** The request went onto the wire. */
  written = false;
  /** The answer was read to its end, so the connection can take another request. */
  complete = false;
  headers: Headers = {};
  #status = 0;
  /** The bytes that Content-Length still promises; NaN without one. */
  #owed = Number.NaN;
  #readBefore = 0;
  #body: Body | undefined;
  #controller: Dispatcher.DispatchController | undefined;
  #settle: { resolve: (outcome: Outcome) => void; reject: (error: unknown) => void } | undefined;

  constructor(
    private readonly request: Request,
    private readonly plan: Plan,
    private readonly connection: Connection,
    private readonly deadline: Deadline,
  ) {}

  run(): Promise<Outcome> {
    const { request, plan, connection, deadline } = this;
    return new Promise((resolve, reject) => {
      this.#settle = { resolve, reject };
      this.#readBefore = connection.socket?.bytesRead ?? 0;
      deadline.onStop = () => this.#broken(this.#timedOut());
      if (deadline.stopped) return deadline.onStop();
      deadline.begin('read_seconds');
      const headers = headersOf(request, plan, connection.proxy);
      connection.dispatch({ method: request.method, path: pathOf(plan), headers, body: request.body }, this);
    });
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.#controller = controller;
    this.written = true;
  }

  onResponseStart(_: Dispatcher.DispatchController, status: number, headers: Headers): void {
    if (status < 200 || !this.#settle) return;
    const { method, read, maxBodyBytes } = this.request;
    this.deadline.progress();
    this.headers = headers;
    this.#status = this.request.statusOf?.(status, headers) ?? status;
    this.#owed = Number(header(headers, 'content-length'));

    const success = this.#status < 300;
    const codings = codingsOf(headers);
    const rules: BodyRules = success
      ? { codings, maxBytes: maxBodyBytes, keep: read === 'truncate' ? 'truncate' : 'whole' }
      : { codings, maxBytes: EVIDENCE_BYTES, keep: 'evidence' };
    // A 204 or 304 may state a length that it does not send, which undici takes for an error.
    if (method === 'HEAD' || status === 204 || status === 304 || (success && read === 'head')) this.finish(NO_BODY);
    else if (cannotFit(rules, this.#owed)) this.fail(tooLarge(maxBodyBytes));
    else this.#body = new Body(rules, this);
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    if (!this.#settle) return;
    this.deadline.progress();
    this.#owed -= chunk.length;
    // If the parser is paused on the last byte, it takes the server's close for a cut-off.
    if (this.#body?.write(chunk) === false && this.#owed !== 0) controller.pause();
  }

  onResponseEnd(): void {
    this.complete = true;
    if (!this.#settle) return;
    this.deadline.clear();
    if (this.#endedByReset()) this.#broken(failure('cut_off', `${this.plan.peer} reset the connection mid-body`, true));
    else this.#guarded(() => this.#body?.end());
  }

  onResponseError(_: Dispatcher.DispatchController, error: Error): void {
    if (this.#settle) this.#broken(exchangeFailure(error, this.#stage(), this.plan.peer));
  }

  kept(bytes: number): Promise<void> | undefined {
    const wait = this.request.hold?.(bytes);
    return wait && this.deadline.excuse(wait);
  }

  drained(): void {
    if (this.#settle && !this.complete) this.#controller?.resume();
  }

  finish(body: Buffer): void {
    this.#conclude({ type: 'answer', status: this.#status, headers: this.headers, body });
  }

  fail(error: unknown): void {
    if (!(error instanceof Fault)) this.#settle?.reject(error);
    this.#conclude(error instanceof Fault ? error.failure : undefined);
  }

  #conclude(outcome: Outcome | undefined): void {
    if (outcome) this.#settle?.resolve(outcome);
    this.#settle = undefined;
    this.#body?.abandon();
  }

  /** The caller's `hold` may throw, and undici would report that as the connection's error. */
  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.fail(error);
    }
  }

  /** An error status stands, whatever becomes of its body. */
  #broken(failed: Failure): void {
    const stands = this.#body?.rules.keep === 'evidence' && this.deadline.stopped !== 'cancelled';
    if (stands) this.#guarded(() => this.#body?.end());
    else this.#conclude(failed);
  }

  /** A body with no framing ends with its connection, and a reset can be read as that end. A reset leaves no peer. */
  #endedByReset(): boolean {
    const framed = !Number.isNaN(this.#owed) || /chunked/i.test(String(this.headers['transfer-encoding']));
    return !framed && this.connection.socket?.remoteAddress === undefined;
  }

  #stage(): Stage {
    if (this.#status) return 'body';
    if (!this.written) return 'unsent';
    return (this.connection.socket?.bytesRead ?? 0) > this.#readBefore ? 'head' : 'sent';
  }

  #timedOut(): Failure {
    const stage = this.#stage();
    const began = stage === 'head' || stage === 'body';
    const message = `${this.plan.peer} timed out: ${began ? 'the answer did not end' : 'no answer came'}`;
    return failure(began ? 'cut_off' : 'silent', `${message} within ${this.deadline.limit}`, this.written);
  }
}
