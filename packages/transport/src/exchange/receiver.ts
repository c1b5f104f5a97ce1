import { type Failure, failure, type Headers, header, type Reply } from '@steadfetch/core';
import { type BodyOwner, type BodyRules, cannotFit, EVIDENCE_BYTES, IncomingBody, tooLarge } from '../body/body.ts';
import { codingsOf } from '../body/codings.ts';
import { type Download, earnedMs } from '../body/download.ts';
import type { Connection } from '../connections/connection.ts';
import { headersOf, type Plan, pathOf, tlsFactsOf } from '../connections/plan.ts';
import { exchangeFailure, type Stage, TransportError } from '../faults.ts';
import type { Flow, Handler } from '../http/client.ts';
import type { Request } from '../request.ts';
import type { Deadline } from '../timing/deadline.ts';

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
  #body: IncomingBody | undefined;
  #flow: Flow | undefined;
  #paused = false;
  /** A compressed body ended short of its Content-Length. This is the failure, unless it decodes to just that length. */
  #shortfall: Failure | undefined;
  /** The last four bytes of a gzip body so far, as the number that its trailer would hold. */
  #tail = 0;
  #settle: { resolve: (outcome: Reply) => void; reject: (error: unknown) => void } | undefined;

  constructor(
    private readonly request: Request,
    private readonly plan: Plan,
    private readonly connection: Connection,
    private readonly deadline: Deadline,
  ) {}

  run(): Promise<Reply> {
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
    this.#owed = this.#statedLength;

    const success = this.#status < 300;
    const codings = codingsOf(headers);
    const download = this.request.download;
    if (download && !download.begin(this.#status, headers, codings)) {
      this.#conclude(failure('cut_off', `${this.plan.peer} did not send the rest of the same file`, true));
      return;
    }
    const rules: BodyRules = success
      ? { codings, maxBytes: maxBodyBytes, keep: read === 'truncate' ? 'truncate' : 'whole', download }
      : { codings, maxBytes: EVIDENCE_BYTES, keep: 'evidence' };
    // A 204 or 304 may state a length that it does not send, which undici takes for an error.
    if (method === 'HEAD' || status === 204 || status === 304 || (success && read === 'head')) this.finish(NO_BODY);
    else if (cannotFit(rules, this.#owed)) this.fail(tooLarge(maxBodyBytes, download?.isArchived));
    else this.#body = new IncomingBody(rules, this);
  }

  onResponseData(flow: Flow, chunk: Buffer): void {
    if (!this.#settle || !this.#body) return;
    this.deadline.progress();
    if (this.#body.rules.keep === 'whole') this.deadline.extend(earnedMs(chunk.length));
    this.#owed -= chunk.length;
    const hasRoom = this.#body.write(chunk);
    if (this.#endsGzipEarly(chunk)) {
      this.#broken(failure('cut_off', `${this.plan.peer} sent less than its Content-Length`, true));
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
    else this.#guarded(() => this.#body?.end(this.#body.rules.download?.isContinued));
  }

  onResponseError(_: Flow, error: Error): void {
    const { plan, connection } = this;
    if (!this.#settle) return;
    this.#broken(exchangeFailure(error, this.#stage(), plan.peer, tlsFactsOf(plan, connection.handshake)));
  }

  kept(bytes: number): Promise<void> | undefined {
    return this.waitFor(this.request.hold?.(bytes));
  }

  waitFor(work: Promise<void> | undefined): Promise<void> | undefined {
    return work && this.deadline.pauseFor(work);
  }

  drained(): void {
    if (!this.#paused) return;
    this.#paused = false;
    this.deadline.resume();
    if (this.#settle && !this.complete) this.#flow?.resume();
  }

  finish(body: Buffer | null): void {
    if (!this.#settle) return;
    const download = this.request.download as Download;
    const head = { type: 'answer', status: this.#status, headers: this.headers } as const;
    if (!body && download.isIncomplete)
      this.#conclude(this.#shortfall ?? failure('cut_off', `${this.plan.peer} sent only a part of the rest`, true));
    else if (this.#shortfall && !download?.isContinued && (body?.length ?? download.size) !== this.#statedLength)
      this.#conclude(this.#shortfall);
    else this.#conclude(body ? { ...head, body } : download.answer(head));
  }

  fail(error: unknown): void {
    if (!(error instanceof TransportError)) this.#settle?.reject(error);
    this.#conclude(error instanceof TransportError ? (this.#shortfall ?? error.failure) : undefined);
  }

  #conclude(outcome: Reply | undefined): void {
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

  /**
   * An error status stands, whatever becomes of its body. So may a compressed body that is shorter than its
   * Content-Length, since some servers give the size before compression there. A download that can go on keeps all that came.
   */
  #broken(failed: Failure): void {
    const rules = this.deadline.stopped === 'cancelled' ? undefined : this.#body?.rules;
    if (rules?.keep !== 'evidence') {
      const mayBeWhole = rules && rules.codings.length > 0 && this.#owed > 0;
      if (this.deadline.stopped === 'total_seconds') rules?.download?.noteTooSlow();
      if (!mayBeWhole && !rules?.download?.canResume) {
        this.#conclude(failed);
        return;
      }
      this.#shortfall ??= failed;
    }
    this.deadline.clear();
    this.#guarded(() => this.#body?.end(rules?.download?.canResume));
  }

  get #statedLength(): number {
    return Number(header(this.headers, 'content-length'));
  }

  /** A gzip stream ends with its size before compression, so its end shows even if the server keeps the connection. */
  #endsGzipEarly(chunk: Buffer): boolean {
    if (!(this.#owed > 0) || this.#body?.rules.codings[0] !== 'gzip') return false;
    for (let i = Math.max(0, chunk.length - 4); i < chunk.length; i++)
      this.#tail = ((this.#tail >>> 8) | ((chunk[i] as number) << 24)) >>> 0;
    return this.#tail === this.#statedLength;
  }

  /** A body with no framing ends with its connection, and a reset can be read as that end. A reset leaves no peer. */
  #endedByReset(): boolean {
    if (this.connection.isHttp2) return this.#owed > 0;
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
    const failed = failure(began ? 'cut_off' : 'silent', `${message} within ${this.deadline.limit}`, this.written);
    return { ...failed, timedOut: true };
  }
}
