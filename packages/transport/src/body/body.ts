import { TransportError } from '../faults.ts';
import { decode, decodeAtOnce, statedSize } from './codings.ts';
import { type Download, LARGE_BYTES } from './download.ts';
import { noteEncoded } from './encoded.ts';

/** Up to this many bytes wait undecoded. A body that ends within them needs no stream. */
const WINDOW_BYTES = 64 * 1024;

/** This much is kept of the body of an answer that is not a success. */
export const EVIDENCE_BYTES = 64 * 1024;

export interface BodyRules {
  codings: string[];
  maxBytes: number;
  /** `whole` fails past `maxBytes`; `truncate` stops there; `evidence` also takes what there is of a broken body. */
  keep: 'whole' | 'truncate' | 'evidence';
  /** Takes the pieces of a body that does not come in one go. */
  download?: Download;
}

/** The exchange that a body belongs to. */
export interface BodyOwner {
  /** Bytes were kept. Decoding waits for the promise. */
  kept(bytes: number): Promise<void> | undefined;
  /** The wait is ours, and so counts for no time-out. */
  waitFor(work: Promise<void> | undefined): Promise<void> | undefined;
  /** There is room again, after `write` returned false. */
  drained(): void;
  /** `body` is null where the download has it. */
  finish(body: Buffer | null): void;
  fail(error: unknown): void;
}

/** `isArchived` says that a large body would have gone to the archive. */
export function tooLarge(maxBytes: number, isArchived = false): TransportError {
  const way =
    isArchived || maxBytes < LARGE_BYTES ? '' : '; raise that, and for a file past 256 MiB set archive.to too';
  return new TransportError('too_large', `the body is larger than max_body_bytes (${maxBytes})${way}`, true);
}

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

  /** `isPart` says that these bytes are not the whole body, so that they must go to the download. */
  end(isPart = false): void {
    if (this.#ended) return;
    this.#ended = true;
    if (this.#streaming) this.#wake?.();
    else if (isPart) this.#stream();
    else this.#decodeSmall();
  }

  /** Stops decoding, because nobody waits for it. */
  abandon(): void {
    this.#abandoned = true;
    this.#ended = true;
    this.#wake?.();
  }

  /** A body that has to wait for memory waits compressed. */
  #decodeSmall(): void {
    const { codings, maxBytes, download } = this.rules;
    const bytes = joined(this.#waiting);
    const size = statedSize(codings, bytes);
    const finish = (): void => {
      const body = size === null || size > maxBytes ? null : decodeAtOnce(codings, bytes, size);
      if (body && download?.isArchived) noteEncoded(body, codings, bytes);
      if (body) this.owner.finish(body);
      else this.#stream();
    };
    const wait = size ? this.owner.kept(size) : undefined;
    if (wait) wait.then(finish).catch((error: unknown) => this.owner.fail(error));
    else finish();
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

  async #collect(): Promise<Buffer | null> {
    const { codings, maxBytes, keep, download } = this.rules;
    const pieces: Buffer[] = [];
    let room = maxBytes - (download?.size ?? 0);
    try {
      for await (const chunk of decode(codings, this.#arrivals(), (layer) => this.#bounded(layer))) {
        if (this.#abandoned) break;
        if (chunk.length > room && keep === 'whole') throw tooLarge(maxBytes, download?.isArchived);
        const piece = chunk.subarray(0, room);
        room -= piece.length;
        if (download) await this.owner.waitFor(download.add(piece));
        else pieces.push(piece);
        if (!download?.isSpooled) await this.owner.kept(piece.length);
        if (room === 0 && keep !== 'whole') break;
      }
    } catch (error) {
      if (keep !== 'evidence' || !(error instanceof TransportError)) throw error;
    }
    return download ? null : joined(this.#abandoned ? [] : pieces);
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
      this.rules.download?.addEncoded(bytes);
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
