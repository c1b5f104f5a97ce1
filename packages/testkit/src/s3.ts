import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { findMinio, launch } from '@steadfetch/services';
import aws4 from 'aws4';
import { control, type TestServer, until } from './servers.ts';

export interface S3Server extends TestServer {
  /** The variables with which the product reaches it. */
  env: Record<string, string>;
  /** The files under a prefix of its one bucket, `crawls`, by their names within the prefix. */
  files(prefix: string): Promise<Map<string, Buffer>>;
}

const CREDENTIALS = { accessKeyId: 'test-key', secretAccessKey: 'test-secret-key' };

/** MinIO on loopback. It keeps its files when it is killed and started again. */
export async function startS3(): Promise<S3Server> {
  const program = findMinio(process.env);
  if (!program) throw new Error('MinIO is not installed; install micromamba and run `npm test`, or put minio on PATH');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-s3-'));
  const env = {
    HOME: folder,
    MINIO_ROOT_USER: CREDENTIALS.accessKeyId,
    MINIO_ROOT_PASSWORD: CREDENTIALS.secretAccessKey,
    MINIO_BROWSER: 'off',
    // It would otherwise ask its makers for the latest version.
    MINIO_UPDATE: 'off',
  };
  const server = await control(folder, 'SIGKILL', (port) =>
    launch(program, ['server', '--address', `127.0.0.1:${port}`, path.join(folder, 'data')], { env, ready: /^API: / }),
  );
  const host = `127.0.0.1:${server.port}`;
  const url = `http://${host}`;
  const call = (method: string, path: string): Promise<Response> => {
    const { headers } = aws4.sign({ service: 's3', host, method, path }, CREDENTIALS);
    return fetch(url + path, { method, headers: headers as Record<string, string> });
  };
  await until('the bucket', async () => (await call('PUT', '/crawls')).ok);

  async function files(prefix: string): Promise<Map<string, Buffer>> {
    const list = await (await call('GET', `/crawls?list-type=2&prefix=${prefix}/`)).text();
    const found = new Map<string, Buffer>();
    for (const [, key = ''] of list.matchAll(/<Key>(.*?)<\/Key>/g))
      found.set(key.slice(prefix.length + 1), Buffer.from(await (await call('GET', `/crawls/${key}`)).arrayBuffer()));
    return found;
  }
  const variables = {
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ENDPOINT_URL_S3: url,
    AWS_ACCESS_KEY_ID: CREDENTIALS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: CREDENTIALS.secretAccessKey,
  };
  return { ...server, url, env: variables, files };
}
