import { createReadStream } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { type Policy, PolicyError } from '@steadfetch/core';
import { resolveArchive } from './archive-schema.ts';
import { resolveCertificateFiles } from './certificate-files.ts';
import { checkPolicy, POLICY_MAX_BYTES } from './check.ts';
import { parsePolicy } from './parse.ts';
import { refusal } from './problems.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'it may not be read',
};

async function readPolicy(file: string): Promise<Policy> {
  // One byte past the limit is enough to refuse it.
  const bytes = await buffer(createReadStream(file, { end: POLICY_MAX_BYTES })).catch(
    (error: NodeJS.ErrnoException) => {
      throw new PolicyError(
        `cannot read the policy ${file}: ${CAUSES[error.code ?? ''] ?? error.message}; check the path`,
      );
    },
  );
  return parsePolicy(bytes, file);
}

/** Validates a policy, or reads and validates its file. Throws `PolicyError` with a line for each problem. */
export async function loadPolicy(source: Policy | string): Promise<Policy> {
  const policy = typeof source === 'string' ? await readPolicy(source) : checkPolicy(source);
  // Workers read a file of proxies from folders of their own, so its path must not be relative.
  const base = typeof source === 'string' ? path.dirname(source) : '.';
  for (const route of Object.values(policy.routes ?? {})) {
    if (route.proxies_file) route.proxies_file = path.resolve(base, route.proxies_file);
  }
  if (policy.archive) policy.archive.to = resolveArchive(policy.archive.to, base);
  const problems = resolveCertificateFiles(policy, base);
  if (problems.length > 0) throw refusal(typeof source === 'string' ? source : 'policy', problems);
  return policy;
}
