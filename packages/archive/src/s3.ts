import { subtle } from 'node:crypto';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ArchiveError, messageOf } from '@steadfetch/core';
import aws4 from 'aws4';
import type { S3Settings } from './s3-settings.ts';
import { MISSING_FILE, type Storage } from './storage.ts';

interface Call {
  method: 'GET' | 'PUT' | 'DELETE';
  name: string;
  headers?: Record<string, string | number>;
  body?: Buffer;
  signal?: AbortSignal;
}

/** A request fails when no byte has moved for this long. */
const IDLE_MS = 15_000;
/** S3 fails a few requests in ordinary use, and one of those must not end a long export. */
const RETRY_WAITS_MS = [100, 500];

/** What to do about each of S3's error codes. */
const FIXES: Record<string, string> = {
  NoSuchBucket: 'Make the bucket, or correct archive.to.',
  NoSuchKey: MISSING_FILE,
  InvalidAccessKeyId: 'Check AWS_ACCESS_KEY_ID.',
  SignatureDoesNotMatch: 'Check AWS_SECRET_ACCESS_KEY.',
  ExpiredToken: 'Check AWS_SESSION_TOKEN.',
  InvalidToken: 'Check AWS_SESSION_TOKEN.',
  AccessDenied: 'Check that the key has s3:PutObject and s3:GetObject there.',
  AuthorizationHeaderMalformed: 'Check AWS_REGION.',
  PermanentRedirect: 'Check AWS_REGION.',
  RequestTimeTooSkewed: "Check this machine's clock.",
};
const OTHER_FIX = 'Check the store, AWS_ENDPOINT_URL_S3 and AWS_REGION.';

/** An archive in a bucket of S3, or of a store that speaks its protocol. */
export class S3 implements Storage {
  readonly #client: typeof http | typeof https;
  readonly #agent: http.Agent;

  constructor(
    private readonly to: string,
    private readonly settings: S3Settings,
  ) {
    this.#client = settings.base.protocol === 'https:' ? https : http;
    this.#agent = new this.#client.Agent({ keepAlive: true });
  }

  async write(name: string, body: Buffer, signal?: AbortSignal): Promise<void> {
    // The store refuses an upload that does not have this hash. WebCrypto works it out off the main thread.
    const hash = Buffer.from(await subtle.digest('SHA-256', body as Uint8Array<ArrayBuffer>)).toString('hex');
    const headers = { 'Content-Type': 'application/gzip', 'Content-Length': body.length, 'X-Amz-Content-Sha256': hash };
    await this.#call({ method: 'PUT', name, headers, body, signal });
  }

  read(name: string, offset: number, length: number): Promise<Buffer> {
    return this.#call({ method: 'GET', name, headers: { Range: `bytes=${offset}-${offset + length - 1}` } });
  }

  async remove(name: string): Promise<void> {
    await this.#call({ method: 'DELETE', name });
  }

  close(): void {
    this.#agent.destroy();
  }

  async #call(call: Call): Promise<Buffer> {
    for (const waitMs of RETRY_WAITS_MS) {
      const began = performance.now();
      try {
        return await this.#once(call);
      } catch (error) {
        const timedOut = performance.now() - began >= IDLE_MS;
        if (!(error as ArchiveError).transient || timedOut || call.signal?.aborted) throw error;
        await sleep(waitMs);
      }
    }
    return this.#once(call);
  }

  async #once(call: Call): Promise<Buffer> {
    const what = call.method === 'GET' ? `read ${call.name} in` : 'write to';
    const start = `cannot ${what} the archive ${this.to} at ${this.settings.base.origin}`;
    const { response, body } = await this.#send(call).catch((error: NodeJS.ErrnoException) => {
      throw new ArchiveError(`${start}: ${messageOf(error) || error.code}. ${OTHER_FIX}`, { transient: true });
    });
    const { statusCode: status = 0, headers } = response;
    if (status >= 200 && status < 300) return body;
    // Only the code is shown, since the rest of an error may repeat the key and the token.
    const code = /<Code>(\w+)<\/Code>/.exec(body.toString())?.[1] ?? '';
    const region = headers['x-amz-bucket-region'] ?? this.settings.region;
    const fix = region === this.settings.region ? FIXES[code] : `Check AWS_REGION: the bucket is in ${region}.`;
    const transient = status >= 500 || status === 429 || code === 'RequestTimeout';
    throw new ArchiveError(`${start}: it answers ${`${status} ${code}`.trim()}. ${fix ?? OTHER_FIX}`, { transient });
  }

  #send({ method, name, headers, body, signal }: Call): Promise<{ response: http.IncomingMessage; body: Buffer }> {
    const { base, region, credentials } = this.settings;
    const url = new URL(name, base);
    return new Promise((resolve, reject) => {
      const unsigned = { service: 's3', region, method, host: url.host, path: url.pathname, headers: { ...headers } };
      const signed = aws4.sign(unsigned, credentials).headers;
      const options = { method, headers: signed, agent: this.#agent, timeout: IDLE_MS, signal };
      const request = this.#client.request(url, options, (response) =>
        buffer(response).then((bytes) => resolve({ response, body: bytes }), reject),
      );
      request.on('timeout', () => request.destroy(new Error(`it has not answered for ${IDLE_MS / 1000} s`)));
      request.on('error', reject).end(body);
    });
  }
}
