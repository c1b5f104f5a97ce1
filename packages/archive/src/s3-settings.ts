// Reads the variables of the AWS tools. No file and no metadata service is asked.
import { ArchiveError, type Environment } from '@steadfetch/core';

export interface S3Settings {
  /** A file's URL is this followed by its name. */
  base: URL;
  region: string;
  credentials: { accessKeyId: string; secretAccessKey: string; sessionToken: string | undefined };
}

/** Amazon's certificate covers a bucket as a host name only if it is one label. */
const ONE_LABEL = /^[a-z0-9-]+$/;

/** Signature version 4 leaves only the unreserved characters as they are. */
const encoded = (segment: string): string =>
  encodeURIComponent(segment).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);

/** `to` is `s3://BUCKET` or `s3://BUCKET/PREFIX`. */
export function s3SettingsOf(to: string, env: Environment): S3Settings {
  const refuse = (why: string): never => {
    throw new ArchiveError(`cannot use the archive ${to}: ${why}`);
  };
  // A secret that is mounted as a file often ends in a line break.
  const read = (name: string): string | undefined => {
    const value = env[name]?.trim() || undefined;
    if (value && /\p{Cc}/u.test(value)) refuse(`${name} holds a character that no request can carry; set it again`);
    return value;
  };
  const need = (name: string): string =>
    read(name) ?? refuse(`${name} is not set; set it wherever bodies are written or read`);
  const credentials = {
    accessKeyId: need('AWS_ACCESS_KEY_ID'),
    secretAccessKey: need('AWS_SECRET_ACCESS_KEY'),
    sessionToken: read('AWS_SESSION_TOKEN'),
  };
  const region = read('AWS_REGION') ?? read('AWS_DEFAULT_REGION') ?? 'us-east-1';
  if (!/^[\w-]+$/.test(region)) refuse(`"${region}" is not a region; set AWS_REGION to one such as eu-west-1`);

  const [bucket = '', ...folders] = to.slice('s3://'.length).split('/').filter(Boolean);
  const prefix = folders.map((folder) => `${encoded(folder)}/`).join('');
  const variable = ['AWS_ENDPOINT_URL_S3', 'AWS_ENDPOINT_URL'].find(read);
  const amazon = `s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`;
  if (!variable && ONE_LABEL.test(bucket))
    return { base: new URL(`https://${bucket}.${amazon}/${prefix}`), region, credentials };

  const endpoint = URL.parse(variable ? need(variable) : `https://${amazon}`);
  if (!endpoint || !/^https?:$/.test(endpoint.protocol))
    return refuse(`${variable} is not an http or https URL; set it to one such as http://localhost:9000`);
  const base = new URL(`${endpoint.origin}${endpoint.pathname.replace(/\/$/, '')}/${bucket}/${prefix}`);
  return { base, region, credentials };
}
