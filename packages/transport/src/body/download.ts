import { type Answer, type Headers, header, type LargeBody, type Reply } from '@steadfetch/core';
import { noteEncoded } from './encoded.ts';
import { continues, type Version, versionOf } from './resumption.ts';
import { Spool } from './spool.ts';

/** With an archive, a body past this size is not held in memory. */
export const LARGE_BYTES = 32 << 20;

/** The time that so many bytes add to a download's limits. At 100 kB a second it never reaches them. */
export const earnedMs = (bytes: number): number => bytes / 100;

interface Asked {
  url: URL;
  method: string;
  headers: Record<string, string>;
}

/** What a body that is bound for the archive needs. */
interface Archiving {
  /** Where a large one lies meanwhile. */
  folder: string;
  /** Called when what was in memory has gone there. */
  onSpooled(): void;
}

/** One URL's body, which may take several requests. It only ever holds bytes of one version. Call `clear` at the end. */
export class Download {
  archiving: Archiving | null = null;
  size = 0;
  /** The bytes that its last request has brought. */
  received = 0;
  /** The last answer brought the rest of what an earlier one began. */
  isContinued = false;
  /** Why the last request came to no end, where that was no break in the connection. */
  #setback: 'too_slow' | 'range_refused' | null = null;
  /** The URL whose bytes it holds, and the one that is being asked for. */
  #url = '';
  #nextUrl = '';
  /** The most that it held before its last request. */
  #furthest = 0;
  #mayAskForRest = false;
  #askedForRest = false;
  #headers: Headers | null = null;
  #version: Version | undefined;
  #codings: string[] = [];
  #pieces: Buffer[] = [];
  #encoded: Buffer[] = [];
  #spool: Spool | undefined;

  get isArchived(): boolean {
    return this.archiving !== null;
  }

  get isSpooled(): boolean {
    return this.#spool !== undefined;
  }

  get canResume(): boolean {
    return this.#resumable() !== undefined;
  }

  /** It is known not to have its file's length. */
  get isIncomplete(): boolean {
    return this.size !== (this.#resumable()?.size ?? this.size);
  }

  /** Gives the request to send: for the rest, if this holds the start of that URL's body. */
  prepare<Request extends Asked>(request: Request): Request {
    const { url, method, headers } = request;
    const version = this.#resumable();
    this.#askedForRest = version !== undefined && this.size > 0 && this.size < version.size && url.href === this.#url;
    this.#mayAskForRest = method === 'GET' && !('range' in headers);
    this.isContinued = false;
    this.#setback = null;
    this.#furthest = Math.max(this.#furthest, this.size);
    this.received = 0;
    this.#nextUrl = url.href;
    // Another URL may redirect to the one whose start this holds, so that is kept until a body comes.
    if (!this.#askedForRest || !version) return request;
    const { 'if-none-match': _, 'if-modified-since': __, ...rest } = headers;
    return { ...request, headers: { ...rest, range: `bytes=${this.size}-`, 'if-range': version.validator } };
  }

  /** Its request goes through a scraping API, which gives a body whole or not at all. */
  skip(): void {
    this.clear();
    this.received = 0;
    this.#setback = null;
  }

  /** Takes an answer's head. False if that refuses the range or is another one, so that the file must begin again. */
  begin(status: number, headers: Headers, codings: string[]): boolean {
    if (this.#askedForRest && [206, 412, 416].includes(status)) {
      this.isContinued = status === 206 && continues(this.#version as Version, this.size, headers);
      if (this.isContinued) return true;
      this.clear();
      this.#setback = 'range_refused';
      return false;
    }
    if (status >= 300) return true;
    this.clear();
    this.#url = this.#nextUrl;
    this.#headers = status === 200 && this.#mayAskForRest ? headers : null;
    this.#codings = codings;
    if (this.archiving && Number(header(headers, 'content-length')) > LARGE_BYTES && codings.length === 0)
      this.#spool = new Spool(this.archiving.folder);
    return true;
  }

  /** Whether this reply calls for another request at once: it got further than any before it, or must be asked for whole. */
  goesOnAfter(reply: Reply): boolean {
    if (reply.type !== 'failure' || reply.kind !== 'cut_off') return false;
    return this.#setback ? this.#setback === 'range_refused' : this.size > this.#furthest && this.canResume;
  }

  noteTooSlow(): void {
    this.#setback = 'too_slow';
  }

  /** Takes bytes as they came, before they are decoded. */
  addEncoded(bytes: Buffer): void {
    if (this.archiving && !this.#spool && this.#codings.length > 0) this.#encoded.push(bytes);
  }

  /** Takes the next piece of the body. Wait for the promise before the next. */
  add(piece: Buffer): Promise<void> | undefined {
    this.size += piece.length;
    this.received += piece.length;
    if (this.#spool) return this.#spool.write(piece);
    this.#pieces.push(piece);
    return this.archiving && this.size > LARGE_BYTES ? this.#moveToSpool(this.archiving) : undefined;
  }

  /** The whole answer, as if it had come at once. `head` is that of the last request. */
  answer(head: Omit<Answer, 'body'>): Answer {
    const first = this.isContinued ? { ...head, status: 200, headers: this.#headers as Headers } : head;
    const body = Buffer.concat(this.#pieces.splice(0));
    if (this.#encoded.length > 0) noteEncoded(body, this.#codings, Buffer.concat(this.#encoded.splice(0)));
    this.#headers = null;
    return this.#spool ? { ...first, body, large: this.#spool.body() } : { ...first, body };
  }

  /** Puts other bytes in the place of a large body. They may be made from it. */
  async replace(chunks: AsyncIterable<Buffer>): Promise<LargeBody> {
    const [old, spool] = [this.#spool, new Spool((this.archiving as Archiving).folder)];
    this.#spool = spool;
    try {
      for await (const chunk of chunks) await spool.write(chunk);
    } finally {
      old?.close();
    }
    return spool.body();
  }

  clear(): void {
    this.#spool?.close();
    this.#spool = undefined;
    this.#headers = null;
    this.#version = undefined;
    this.#pieces = [];
    this.#encoded = [];
    this.size = 0;
  }

  /** It is worked out only when it is needed, which for most pages is never. */
  #resumable(): Version | undefined {
    this.#version = this.#headers ? (this.#version ?? versionOf(this.#headers)) : undefined;
    return this.#version;
  }

  async #moveToSpool({ folder, onSpooled }: Archiving): Promise<void> {
    const spool = new Spool(folder);
    this.#spool = spool;
    this.#encoded = [];
    for (const piece of this.#pieces.splice(0)) await spool.write(piece);
    onSpooled();
  }
}
