import { InputError, messageOf } from '@steadfetch/core';
import yauzl from 'yauzl';
import { atMost } from '../input/bytes.ts';
import { type XmlVisitor, xmlReader } from '../input/xml.ts';
import { inMib, isBomb, LIMITS } from '../limits.ts';

const MAX_PARTS = 20_000;

/** The XML parts of a workbook, by their path in its zip archive. */
export interface Zip {
  /** Parses a part, pausing after each chunk. A part that is not there is empty. */
  stream(path: string, limit: number, visitor: XmlVisitor): AsyncGenerator<void>;
  read(path: string, visitor: XmlVisitor, limit?: number): Promise<void>;
}

export async function openZip(chunks: AsyncIterable<Buffer>, name: string): Promise<Zip> {
  const tooLarge = (what: string): string =>
    `${name} ${what}, the limit for a workbook; save it as CSV, which has no such limit`;
  const damaged = (error: unknown): InputError =>
    error instanceof InputError
      ? error
      : new InputError(`${name} is a damaged workbook (${messageOf(error)}); save it again`, { cause: error });
  const pieces: Buffer[] = [];
  for await (const chunk of atMost(chunks, LIMITS.workbook, tooLarge(`is larger than ${inMib(LIMITS.workbook)}`)))
    pieces.push(chunk);
  const parts = new Map<string, yauzl.Entry>();
  let zip: yauzl.ZipFile;
  try {
    zip = await yauzl.fromBufferPromise(Buffer.concat(pieces.splice(0)));
    if (zip.entryCount > MAX_PARTS) throw new InputError(tooLarge(`has more than ${MAX_PARTS} parts`));
    for await (const entry of zip.eachEntry()) parts.set(entry.fileName.toLowerCase(), entry);
  } catch (error) {
    throw damaged(error);
  }

  async function* stream(path: string, limit: number, visitor: XmlVisitor): AsyncGenerator<void> {
    const entry = parts.get(path.toLowerCase());
    if (!entry) return;
    // yauzl fails a part as soon as it outgrows the size that it declares.
    if (entry.uncompressedSize > limit)
      throw new InputError(tooLarge(`has a part that unpacks to more than ${inMib(limit)}`));
    if (isBomb(entry.compressedSize, entry.uncompressedSize)) {
      throw new InputError(tooLarge(`has a part that unpacks to more than ${LIMITS.expansion} times its size`));
    }
    const reader = xmlReader(`${name} (${path})`, visitor);
    try {
      for await (const text of (await zip.openReadStreamPromise(entry)).setEncoding('utf8')) yield reader.write(text);
      reader.end();
    } catch (error) {
      throw damaged(error);
    }
  }
  return {
    stream,
    async read(path, visitor, limit = LIMITS.workbookPart): Promise<void> {
      for await (const _ of stream(path, limit, visitor));
    },
  };
}
