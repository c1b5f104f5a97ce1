import { Readable } from 'node:stream';
import {
  AbortMultipartUploadCommand,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListMultipartUploadsCommand,
  PutObjectCommand,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { ArchiveError, type Environment } from '@steadfetch/core';
import { openClients, type S3Clients } from './s3-client.ts';
import { MISSING_FILE, type Storage, type Streamed } from './storage.ts';

/** The system takes this much of a request at once. */
const SMALL_UPLOAD = 64 << 10;
const SMALLEST_PART = 8 << 20;
/** S3 takes 10,000 parts, and a stream's size is known only roughly. */
const MOST_PARTS = 9500;

/** What to do about each of S3's error codes. */
const FIXES: Record<string, string> = {
  NoSuchBucket: 'Make the bucket, or correct its name.',
  NoSuchKey: MISSING_FILE,
  InvalidAccessKeyId: 'Check AWS_ACCESS_KEY_ID.',
  SignatureDoesNotMatch: 'Check AWS_SECRET_ACCESS_KEY.',
  ExpiredToken: 'Check AWS_SESSION_TOKEN.',
  InvalidToken: 'Check AWS_SESSION_TOKEN.',
  AccessDenied: 'Check that the key has s3:PutObject and s3:GetObject there, and for prune s3:DeleteObject.',
  AuthorizationHeaderMalformed: 'Check AWS_REGION.',
  PermanentRedirect: 'Check AWS_REGION.',
  RequestTimeTooSkewed: "Check this machine's clock.",
};
const OTHER_FIX = 'Check the store, AWS_ENDPOINT_URL_S3 and AWS_REGION.';
const NO_CREDENTIALS =
  "AWS's chain gives no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or give this machine a role.";

type S3Error = NodeJS.ErrnoException & { Code?: string; $metadata?: { httpStatusCode?: number } };
const statusOf = (error: unknown): number | undefined => (error as S3Error).$metadata?.httpStatusCode;

/** Files under one prefix of a bucket of S3, or of a store that speaks its protocol. */
export class S3 implements Storage {
  readonly #clients: S3Clients;
  readonly #bucket: string;
  readonly #prefix: string;

  /** `url` is `s3://BUCKET` or `s3://BUCKET/PREFIX`, and `what` is its name in messages. */
  constructor(
    url: string,
    private readonly what: string,
    env: Environment,
  ) {
    const [bucket = '', ...folders] = url.slice('s3://'.length).split('/').filter(Boolean);
    this.#bucket = bucket;
    this.#prefix = folders.map((folder) => `${folder}/`).join('');
    this.#clients = openClients(what, env);
  }

  async write(name: string, content: Buffer | Streamed, signal?: AbortSignal): Promise<void> {
    const { client, uploader } = this.#clients;
    const params = { ...this.#object(name), ContentType: name.endsWith('.gz') ? 'application/gzip' : undefined };
    if (Buffer.isBuffer(content)) {
      const put = new PutObjectCommand({ ...params, Body: content });
      await (content.length > SMALL_UPLOAD ? uploader : client).send(put, { abortSignal: signal }).catch(this.#refused);
      return;
    }
    const partSize = Math.max(SMALLEST_PART, Math.ceil(content.size / MOST_PARTS));
    const queueSize = partSize > 2 * SMALLEST_PART ? 1 : 3;
    const Body = Readable.from(content.chunks, { objectMode: false, signal });
    // An error of the source is not the store's. It ends the upload too, so that no file is left.
    let sourceError: unknown;
    Body.once('error', (error) => {
      sourceError = error;
    });
    await new Upload({ client: uploader, params: { ...params, Body }, partSize, queueSize }).done().catch((error) => {
      if (error === sourceError) throw error;
      this.#refused(error);
    });
  }

  /** A response that breaks off is asked for again from there, for as long as that gets further. */
  async *read(name: string, offset: number, length: number): AsyncGenerator<Buffer> {
    const end = offset + length;
    for (let at = offset; at < end; ) {
      const from = at;
      try {
        const get = new GetObjectCommand({ ...this.#object(name), Range: `bytes=${from}-${end - 1}` });
        const { Body, $metadata } = await this.#clients.client.send(get);
        // A store may ignore Range, and send the whole file.
        const isPart = $metadata.httpStatusCode === 206;
        let position = isPart ? from : 0;
        for await (const chunk of Body as AsyncIterable<Buffer>) {
          const wanted = chunk.subarray(at - position, end - position);
          position += chunk.length;
          at += wanted.length;
          if (wanted.length > 0) yield wanted;
          if (at === end && !isPart) break;
        }
        return;
      } catch (error) {
        if (statusOf(error) === 416) return;
        if (at === from) throw this.#failure(`read ${name} in`, error);
      }
    }
  }

  async remove(name: string): Promise<void> {
    const { client } = this.#clients;
    const { Bucket, Key } = this.#object(name);
    await client.send(new DeleteObjectCommand({ Bucket, Key })).catch(this.#refused);
    // A key may have no right to list uploads. Their parts are no files, and a rule of the bucket can expire them.
    const listed = await client.send(new ListMultipartUploadsCommand({ Bucket, Prefix: Key })).catch(() => undefined);
    for (const upload of listed?.Uploads ?? []) if (upload.Key === Key) await this.#abort(name, upload.UploadId);
  }

  /** True also where the key has no right to know. */
  exists(name: string): Promise<boolean> {
    return this.#clients.client.send(new HeadObjectCommand(this.#object(name))).then(
      () => true,
      (error) => (statusOf(error) === 404 ? false : statusOf(error) === 403 || this.#refused(error)),
    );
  }

  /** Begins an upload and gives it up, which shows the right to write and leaves no file. */
  async tryUpload(name: string): Promise<void> {
    const begin = new CreateMultipartUploadCommand(this.#object(name));
    await this.#abort(name, (await this.#clients.client.send(begin).catch(this.#refused)).UploadId);
  }

  close(): void {
    this.#clients.client.destroy();
    this.#clients.uploader.destroy();
  }

  async #abort(name: string, UploadId: string | undefined): Promise<void> {
    const abort = new AbortMultipartUploadCommand({ ...this.#object(name), UploadId });
    await this.#clients.client.send(abort).catch(() => {});
  }

  #object(name: string): { Bucket: string; Key: string } {
    return { Bucket: this.#bucket, Key: this.#prefix + name };
  }

  readonly #refused = (error: unknown): never => {
    throw this.#failure('write to', error);
  };

  #failure(action: string, error: unknown): ArchiveError {
    const { endpoint } = this.#clients;
    const start = `cannot ${action} ${this.what}${endpoint ? ` at ${endpoint}` : ''}`;
    const { name, message, code, Code = '' } = error as S3Error;
    if (/(Credentials|Token)ProviderError/.test(name))
      return new ArchiveError(`${start}: ${NO_CREDENTIALS}`, { noCredentials: true });
    const status = statusOf(error) ?? 0;
    if (status < 300) return new ArchiveError(`${start}: ${message || code}. ${OTHER_FIX}`, { transient: true });
    // Only the code is shown, since the rest of an error may repeat the key and the token.
    const transient = status >= 500 || status === 429 || Code === 'RequestTimeout';
    const answer = `${status} ${Code}`.trim();
    return new ArchiveError(`${start}: it answers ${answer}. ${FIXES[Code] ?? OTHER_FIX}`, { transient });
  }
}
