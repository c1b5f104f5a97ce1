import { createReadStream } from 'node:fs';
import path from 'node:path';
import { type Policy, PolicyError } from '@steadfetch/core';
import { refusal } from '../problems.ts';
import { resolveArchive } from '../schema/archive.ts';
import { resolveKeyFile } from '../schema/identity.ts';
import { resolveCertificateFiles } from './certificate-files.ts';
import { checkPolicy, POLICY_MAX_BYTES } from './check.ts';
import { parsePolicy } from './parse.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'it may not be read',
};

async function readPolicy(file: string): Promise<Policy> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    // Stdin may be a socket, which cannot be opened by its name.
    for await (const chunk of file === '/dev/stdin' ? process.stdin : createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > POLICY_MAX_BYTES) break;
    }
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new PolicyError(`cannot read the policy ${file}: ${CAUSES[code] ?? message}; check the path`);
  }
  return parsePolicy(Buffer.concat(chunks), file);
}

/** The folder that a policy's paths are relative to. One that comes through a pipe has no folder of its own. */
const folderOf = (source: Policy | string): string =>
  typeof source === 'string' && !/^\/(?:dev\/(?:fd\/|stdin$)|proc\/)/.test(source) ? path.dirname(source) : '.';

/** Validates a policy, or reads and validates its file. Throws `PolicyError` with a line for each problem. */
export async function loadPolicy(source: Policy | string): Promise<Policy> {
  const policy = typeof source === 'string' ? await readPolicy(source) : checkPolicy(source);
  // Workers read a file of proxies from folders of their own, so its path must not be relative.
  const base = folderOf(source);
  for (const route of Object.values(policy.routes ?? {})) {
    if (route.proxies_file) route.proxies_file = path.resolve(base, route.proxies_file);
  }
  if (policy.archive) policy.archive.to = resolveArchive(policy.archive.to, base);
  const problems = [...resolveCertificateFiles(policy, base), ...resolveKeyFile(policy.identity, base)];
  if (problems.length > 0) throw refusal(typeof source === 'string' ? source : 'policy', problems);
  return policy;
}
