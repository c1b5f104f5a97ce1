import type { ClientHttp2Session, ClientHttp2Stream, OutgoingHttpHeaders } from 'node:http2';
import type { Socket } from 'node:net';
import { messageOf } from '@steadfetch/core';
import type { Handler, HttpClient, Message } from './client.ts';
import { MAX_HEAD_BYTES } from './normaliser.ts';

/** The default of 64 KiB would hold a download from 100 ms away to 640 KB a second. */
const WINDOW_BYTES = 1024 * 1024;
const END_STREAM = 1;
const REFUSED_STREAM = 7;
/** HTTP/2 forbids these, beside those that no request of ours has. */
const FORBIDDEN = new Set(['te', 'proxy-connection', 'http2-settings']);

function fieldsOf({ method, path, headers, body }: Message): OutgoingHttpHeaders {
  const { validateHeaderValue } = process.getBuiltinModule('node:http');
  const fields: OutgoingHttpHeaders = { ':method': method, ':path': path, ':scheme': 'https' };
  for (let i = 0; i < headers.length; i += 2) {
    const [name = '', value = ''] = headers.slice(i, i + 2);
    validateHeaderValue(name, value);
    if (!FORBIDDEN.has(name)) fields[name === 'host' ? ':authority' : name] = value;
  }
  if (body?.length) fields['content-length'] = Buffer.byteLength(body);
  return fields;
}

/**
 * Calls `listener` when the server sends END_STREAM. Node has no event for that, and emits 'end' after a reset with
 * NO_ERROR too. The two differ only in their order: a reset closes the stream before it ends the data.
 */
function onEndStream(stream: ClientHttp2Stream, listener: () => void): void {
  const push = stream.push.bind(stream);
  stream.push = (chunk: Buffer | null): boolean => {
    if (chunk === null && !stream.closed) listener();
    return push(chunk);
  };
}

/** HTTP/2 by Node. A connection carries one stream at a time, so that its bytes belong to one request. */
export class Http2Client implements HttpClient {
  readonly version = 2;
  readonly #session: ClientHttp2Session;
  #idle: NodeJS.Timeout | undefined;
  /** The server has said in a GOAWAY that it processes no later stream. */
  #lastStreamId = Infinity;

  constructor(
    socket: Socket,
    private readonly idleMs: number,
  ) {
    // Few runs need the module, and the authority is a placeholder, since each request has its own.
    this.#session = process.getBuiltinModule('node:http2').connect('https://connection', {
      createConnection: () => socket,
      maxHeaderListPairs: 2000,
      settings: { enablePush: false, initialWindowSize: WINDOW_BYTES, maxHeaderListSize: MAX_HEAD_BYTES },
    });
    // The stream gets the session's error too.
    this.#session.on('error', () => {});
    this.#session.on('goaway', (_, lastStreamId: number) => {
      this.#lastStreamId = lastStreamId;
    });
    this.#session.once('connect', (session) => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES));
  }

  get reusable(): boolean {
    return !this.#session.closed && !this.#session.destroyed;
  }

  dispatch(message: Message, handler: Handler): void {
    clearTimeout(this.#idle);
    let stream: ClientHttp2Stream;
    try {
      stream = this.#session.request(fieldsOf(message), { endStream: !message.body?.length });
    } catch (error) {
      const failed = this.reusable ? Object.assign(new Error(messageOf(error)), { code: 'INVALID_REQUEST' }) : error;
      handler.onResponseError({ pause() {}, resume() {} }, failed as Error);
      return;
    }
    this.#session.ref();
    handler.onRequestStart(stream);
    this.#receive(stream, handler);
    if (message.body?.length) stream.end(message.body);
  }

  close(): void {
    clearTimeout(this.#idle);
    this.#session.destroy();
  }

  #receive(stream: ClientHttp2Stream, handler: Handler): void {
    let state: 'waiting' | 'reading' | 'ended' = 'waiting';
    let sawEndStream = false;
    /** The bytes that Content-Length still promises; NaN without one. */
    let owed = Number.NaN;
    const fail = (error: Error): void => {
      const unprocessed = stream.rstCode === REFUSED_STREAM || (stream.id ?? 0) > this.#lastStreamId;
      const refusal = state === 'waiting' && unprocessed && Object.assign(new Error(), { code: 'REFUSED_STREAM' });
      if (state !== 'ended') handler.onResponseError(stream, refusal || error);
      state = 'ended';
    };
    const end = (): void => {
      // Node also ends a stream that was reset, or whose connection was lost.
      if (state !== 'reading' || stream.rstCode || !(sawEndStream || owed === 0)) return;
      state = 'ended';
      this.#session.unref();
      this.#idle = setTimeout(() => this.close(), this.idleMs).unref();
      handler.onResponseEnd();
    };
    stream.on('response', ({ ':status': status = 0, ...headers }, flags) => {
      state = 'reading';
      owed = Number(headers['content-length']);
      sawEndStream ||= Boolean(flags & END_STREAM);
      handler.onResponseStart(stream, status, Object.fromEntries(Object.entries(headers)));
      // An answer with no body is returned at once, and its connection is kept only if it is known to have ended.
      if (flags & END_STREAM) end();
    });
    stream.on('data', (chunk: Buffer) => {
      owed -= chunk.length;
      handler.onResponseData(stream, chunk);
    });
    onEndStream(stream, () => {
      sawEndStream = true;
    });
    stream.on('end', end);
    stream.on('error', fail).on('close', () => fail(new Error('the stream was closed')));
  }
}
