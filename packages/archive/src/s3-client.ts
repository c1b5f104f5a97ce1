// AWS's client, which is slow to load. Only s3.ts imports this file, and that is loaded on first use.
import { Readable } from 'node:stream';
import { S3Client, type S3ClientConfig } from '@aws-sdk/client-s3';
import { ArchiveError, type Environment } from '@steadfetch/core';

/** A request fails when no byte has moved for this long. */
const IDLE_MS = 15_000;
/** The system takes megabytes of an upload at once, and a slow line needs this long to send them, unseen by us. */
const UPLOAD_IDLE_MS = 120_000;
const PIECE_BYTES = 64 << 10;

export interface S3Clients {
  client: S3Client;
  /** For large request bodies. It has no limit on their time, as long as they move. */
  uploader: S3Client;
  /** A store other than Amazon's. */
  endpoint: string | undefined;
}

function* piecesOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
}

/** The region in AWS's config file, which a client finds when it is given none. */
const profileRegion = (): Promise<string> => new S3Client({}).config.region().catch(() => 'us-east-1');

/** The variables in `env` come first, as it need not be the process's. All else is left to AWS's usual chain. */
function configOf(what: string, env: Environment): S3ClientConfig & { endpoint?: string } {
  const refuse = (why: string): never => {
    throw new ArchiveError(`cannot use ${what}: ${why}`);
  };
  // A secret that is mounted as a file often ends in a line break.
  const read = (name: string): string | undefined => {
    const value = env[name]?.trim() || undefined;
    if (value && /\p{Cc}/u.test(value)) refuse(`${name} holds a character that no request can carry; set it again`);
    return value;
  };
  const region = read('AWS_REGION') ?? read('AWS_DEFAULT_REGION');
  if (region && !/^[\w-]+$/.test(region))
    refuse(`"${region}" is not a region; set AWS_REGION to one such as eu-west-1`);
  const variable = ['AWS_ENDPOINT_URL_S3', 'AWS_ENDPOINT_URL'].find(read);
  const endpoint = variable && read(variable);
  if (endpoint && !/^https?:$/.test(URL.parse(endpoint)?.protocol ?? ''))
    refuse(`${variable} is not an http or https URL; set it to one such as http://localhost:9000`);
  const accessKeyId = read('AWS_ACCESS_KEY_ID');
  let found: Promise<string> | undefined;
  return {
    region: region ?? (() => (found ??= profileRegion())),
    profile: read('AWS_PROFILE'),
    ...(endpoint && { endpoint, forcePathStyle: true }),
    ...(accessKeyId && {
      credentials: {
        accessKeyId,
        secretAccessKey:
          read('AWS_SECRET_ACCESS_KEY') ?? refuse('AWS_SECRET_ACCESS_KEY is not set; set it beside AWS_ACCESS_KEY_ID'),
        sessionToken: read('AWS_SESSION_TOKEN'),
      },
    }),
    // Some stores give the whole file's checksum with a part of it, and every record has a checksum of its own.
    responseChecksumValidation: 'WHEN_REQUIRED',
    expectContinueHeader: false,
  };
}

export function openClients(what: string, env: Environment): S3Clients {
  // The notice about Node's version is for whoever chose the client, and would be printed by every command.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const config = configOf(what, env);
  const timeouts = (socketTimeout: number): object => ({ connectionTimeout: IDLE_MS, socketTimeout });
  const client = new S3Client({ ...config, requestHandler: timeouts(IDLE_MS) });
  const { credentials } = client.config;
  const uploader = new S3Client({ ...config, credentials, requestHandler: timeouts(UPLOAD_IDLE_MS) });
  // Node sees no progress within one write. The body is split last of all, so that it is signed and retried as bytes.
  uploader.middlewareStack.add(
    (next) => (args) => {
      const request = args.request as { body?: unknown };
      if (!(request.body instanceof Uint8Array)) return next(args);
      return next({ ...args, request: { ...request, body: Readable.from(piecesOf(request.body)) } });
    },
    { step: 'deserialize', priority: 'low' },
  );
  return { client, uploader, endpoint: config.endpoint && new URL(config.endpoint).origin };
}
