import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';

export interface WarcResponse {
  url: string | null | undefined;
  status: number | undefined;
  headers: Record<string, string>;
  body: Buffer;
  offset: number;
  length: number;
}

const digestOf = (bytes: Uint8Array): string => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;

/** The responses in a WARC file, as Webrecorder's warcio reads them. Throws if a digest is wrong. */
export async function readWarc(file: Buffer): Promise<WarcResponse[]> {
  const { WARCParser } = await import('warcio');
  for await (const record of new WARCParser([file]))
    if (record.warcPayloadDigest) assert.equal(record.warcPayloadDigest, digestOf(await record.readFully(false)));

  const responses: WarcResponse[] = [];
  const parser = new WARCParser([file]);
  for await (const record of parser) {
    if (record.warcType !== 'response') continue;
    const body = Buffer.from(await record.readFully(true));
    const { statusCode: status, headers = [] } = record.httpHeaders ?? {};
    const [offset, length] = [parser.offset, parser.recordLength];
    responses.push({
      url: record.warcTargetURI,
      status: Number(status),
      headers: Object.fromEntries(headers),
      body,
      offset,
      length,
    });
  }
  return responses;
}
