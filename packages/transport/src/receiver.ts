import { type Failure, failure, type Headers, header, type Outcome } from '@steadfetch/core';
import { Body, type BodyOwner, type BodyRules, cannotFit, tooLarge } from './body.ts';
import { codingsOf } from './codings.ts';
import type { Connection } from './connection.ts';
import { exchangeFailure, Fault, type Stage } from './faults.ts';
import type { Flow, Handler } from './http/client.ts';
import { headersOf, type Plan, pathOf, tlsFactsOf } from './plan.ts';
import type { Request } from './request.ts';
import type { Deadline } from './timing/deadline.ts';

const EVIDENCE_BYTES = 64 * 1024;
const NO_BODY = Buffer.alloc(0);

/** One request and its answer on an open connection, with no stream in between. */
export class Receiver implements Handler, BodyOwner {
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
  #flow: Flow | undefined;
  #paused = false;
  /** The body is whole, though its Content-Length promises more. */
  #ended = false;
  /** The last four bytes of a gzip body so far, as the number that its trailer would hold. */
  #tail = 0;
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

  onRequestStart(flow: Flow): void {
    this.#flow = flow;
    this.written = true;
  }

  onResponseStart(_: Flow, status: number, headers: Headers): void {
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

  onResponseData(flow: Flow, chunk: Buffer): void {
    if (!this.#settle || !this.#body) return;
    this.deadline.progress();
    this.#owed -= chunk.length;
    const hasRoom = this.#body.write(chunk);
    if (this.#endsGzipEarly(chunk)) {
      this.deadline.clear();
      this.#ended = true;
      this.#guarded(() => this.#body?.end());
    } else if (!hasRoom && this.#owed !== 0) {
      // If the parser were paused on the last byte, it would take the server's close for a cut-off.
      flow.pause();
      // The wait is for our decoder, which shares a few threads with every other request.
      if (!this.#paused) this.deadline.pause();
      this.#paused = true;
    }
  }

  onResponseEnd(): void {
    this.complete = true;
    if (!this.#settle) return;
    this.deadline.clear();
    if (this.#endedByReset()) this.#broken(failure('cut_off', `${this.plan.peer} reset the connection mid-body`, true));
    else this.#guarded(() => this.#body?.end());
  }

  onResponseError(_: Flow, error: Error): void {
    const { plan, connection } = this;
    if (!this.#settle || this.#ended) return;
    this.#broken(exchangeFailure(error, this.#stage(), plan.peer, tlsFactsOf(plan, connection.handshake)));
  }

  kept(bytes: number): Promise<void> | undefined {
    const wait = this.request.hold?.(bytes);
    return wait && this.deadline.pauseFor(wait);
  }

  drained(): void {
    if (!this.#paused) return;
    this.#paused = false;
    this.deadline.resume();
    if (this.#settle && !this.complete) this.#flow?.resume();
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

  /**
   * Some servers give the size before compression as the Content-Length. A gzip stream ends with that very size, so the
   * end shows without waiting for the server to close. Decoding then checks that the stream is whole.
   */
  #endsGzipEarly(chunk: Buffer): boolean {
    if (!(this.#owed > 0) || this.#body?.rules.codings[0] !== 'gzip') return false;
    for (let i = Math.max(0, chunk.length - 4); i < chunk.length; i++)
      this.#tail = ((this.#tail >>> 8) | ((chunk[i] as number) << 24)) >>> 0;
    return this.#tail === Number(header(this.headers, 'content-length'));
  }

  /** A body with no framing ends with its connection, and a reset can be read as that end. A reset leaves no peer. */
  #endedByReset(): boolean {
    if (this.connection.isHttp2) return this.#owed > 0 && !this.#ended;
    const framed = !Number.isNaN(this.#owed) || /chunked/i.test(String(this.headers['transfer-encoding']));
    return !framed && this.connection.socket?.remoteAddress === undefined;
  }

  #stage(): Stage {
    if (this.#status) return 'body';
    if (!this.written) return 'unsent';
    // An HTTP/2 server sends frames of its own before any answer.
    if (this.connection.isHttp2) return 'sent';
    return (this.connection.socket?.bytesRead ?? 0) > this.#readBefore ? 'head' : 'sent';
  }

  #timedOut(): Failure {
    const stage = this.#stage();
    const began = stage === 'head' || stage === 'body';
    const message = `${this.plan.peer} timed out: ${began ? 'the answer did not end' : 'no answer came'}`;
    return failure(began ? 'cut_off' : 'silent', `${message} within ${this.deadline.limit}`, this.written);
  }
}
