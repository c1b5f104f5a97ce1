import { TransportError } from '../faults.ts';
import { decode, decodeAtOnce } from './codings.ts';

/** Up to this many bytes wait undecoded. A body that ends within them needs no stream. */
const WINDOW_BYTES = 64 * 1024;

/** This much is kept of the body of an answer that is not a success. */
export const EVIDENCE_BYTES = 64 * 1024;

export interface BodyRules {
  codings: string[];
  maxBytes: number;
  /** `whole` fails past `maxBytes`; `truncate` stops there; `evidence` also takes what there is of a broken body. */
  keep: 'whole' | 'truncate' | 'evidence';
}

/** The exchange that a body belongs to. */
export interface BodyOwner {
  /** Bytes were kept. Decoding waits for the promise. */
  kept(bytes: number): Promise<void> | undefined;
  /** There is room again, after `write` returned false. */
  drained(): void;
  finish(body: Buffer): void;
  fail(error: unknown): void;
}

export const tooLarge = (maxBytes: number): TransportError =>
  new TransportError('too_large', `the body is larger than max_body_bytes (${maxBytes})`, true);

/** Compression can add a little to a body that does not compress. */
const maxEncoded = (maxBytes: number): number => maxBytes * 1.01 + WINDOW_BYTES;

export const cannotFit = ({ codings, maxBytes, keep }: BodyRules, length: number): boolean =>
  keep === 'whole' && length > (codings.length > 0 ? maxEncoded(maxBytes) : maxBytes);

const joined = (chunks: Buffer[]): Buffer => (chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks));

/** Collects and decodes one body, in memory that its limit bounds. */
export class IncomingBody {
  #waiting: Buffer[] = [];
  #waitingBytes = 0;
  #streaming = false;
  #ended = false;
  #abandoned = false;
  #wake: (() => void) | undefined;

  constructor(
    readonly rules: BodyRules,
    private readonly owner: BodyOwner,
  ) {}

  /** Returns false when the connection should pause. */
  write(chunk: Buffer): boolean {
    this.#waiting.push(chunk);
    this.#waitingBytes += chunk.length;
    if (this.#streaming) this.#wake?.();
    else if (this.#waitingBytes > Math.min(WINDOW_BYTES, this.rules.maxBytes)) this.#stream();
    return this.#waitingBytes <= 2 * WINDOW_BYTES;
  }

  end(): void {
    if (this.#ended) return;
    this.#ended = true;
    if (this.#streaming) this.#wake?.();
    else this.#decodeSmall();
  }

  /** Stops decoding, because nobody waits for it. */
  abandon(): void {
    this.#abandoned = true;
    this.#ended = true;
    this.#wake?.();
  }

  #decodeSmall(): void {
    const body = decodeAtOnce(this.rules.codings, joined(this.#waiting));
    if (!body || body.length > this.rules.maxBytes) {
      this.#stream();
      return;
    }
    const wait = body.length > 0 ? this.owner.kept(body.length) : undefined;
    if (!wait) this.owner.finish(body);
    else
      wait.then(
        () => this.owner.finish(body),
        (error: unknown) => this.owner.fail(error),
      );
  }

  #stream(): void {
    this.#streaming = true;
    // The first step waits for a microtask: the parser must not be resumed from inside itself.
    Promise.resolve()
      .then(() => this.#collect())
      .then(
        (body) => this.owner.finish(body),
        (error: unknown) => this.owner.fail(error),
      );
  }

  async #collect(): Promise<Buffer> {
    const { codings, maxBytes, keep } = this.rules;
    const pieces: Buffer[] = [];
    let room = maxBytes;
    try {
      for await (const chunk of decode(codings, this.#arrivals(), (layer) => this.#bounded(layer))) {
        if (this.#abandoned) break;
        if (chunk.length > room && keep === 'whole') throw tooLarge(maxBytes);
        const piece = chunk.subarray(0, room);
        pieces.push(piece);
        room -= piece.length;
        await this.owner.kept(piece.length);
        if (room === 0 && keep !== 'whole') break;
      }
    } catch (error) {
      if (keep !== 'evidence' || !(error instanceof TransportError)) throw error;
    }
    return joined(this.#abandoned ? [] : pieces);
  }

  async *#arrivals(): AsyncGenerator<Buffer> {
    while (!this.#abandoned && (this.#waiting.length > 0 || !this.#ended)) {
      if (this.#waiting.length === 0) {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
        continue;
      }
      const bytes = joined(this.#waiting);
      this.#waiting = [];
      this.#waitingBytes = 0;
      this.owner.drained();
      yield bytes;
    }
  }

  async *#bounded(layer: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let room = maxEncoded(this.rules.maxBytes);
    for await (const chunk of layer) {
      if (this.#abandoned) return;
      yield chunk;
      room -= chunk.length;
      if (room < 0) throw tooLarge(this.rules.maxBytes);
    }
  }
}
