import path from 'node:path';
import { type Identity, messageOf, readSigningKey } from '@steadfetch/core';
import type { z } from 'zod';
import type { Problem } from '../problems.ts';
import { optional, section, text } from './fields.ts';
import { hasVariable } from './values.ts';

const nameProblem = (name: string): string | undefined =>
  /^[\w.-]{1,64}(\/[\w.-]{1,32})?$/.test(name) ? undefined : 'must be one word, such as AcmeBot or AcmeBot/1.0';

function contactProblem(contact: string): string | undefined {
  const isAddress = /^(https?:\/\/.|[^@]+@.)/.test(contact) && /^[!-'*-[\]-~]{1,200}$/.test(contact);
  if (isAddress && !hasVariable(contact)) return undefined;
  return 'must be a URL or a mail address, in ASCII with no space, variable or parenthesis';
}

function directoryProblem(directory: string): string | undefined {
  if (/^https?:\/\/[\w.:[\]-]+(\/[\w.~%/-]*)?$/.test(directory) && URL.canParse(directory)) return undefined;
  return 'must be a URL with no query, such as "https://acme.example"';
}

/** The message never repeats the value, which may be the key itself. */
function keyFileProblem(file: string): string | undefined {
  const isKey = /PRIVATE KEY|\n|^MC4CAQAw/.test(file);
  return isKey || hasVariable(file)
    ? 'must be the path of a PEM file, and neither its contents nor a variable'
    : undefined;
}

export const identitySchema = (): z.ZodType<Identity> =>
  section(
    optional({
      name: text(nameProblem).describe("Your crawler's name, which begins the `User-Agent`."),
      contact: text(contactProblem).describe('A URL or a mail address, which ends the `User-Agent`.'),
      key_file: text(keyFileProblem).describe(
        'A PEM file with the Ed25519 key that signs each request. Each worker reads it.',
      ),
      directory: text(directoryProblem).describe('The site that publishes the public key.'),
    }),
  ).refine(({ key_file, directory }) => !key_file === !directory, {
    error: 'must have both key_file and directory, or neither',
  });

/** Makes the key's path absolute, since workers run in folders of their own, and tries the file. */
export function resolveKeyFile(identity: Identity | undefined, base: string): Problem[] {
  if (!identity?.key_file) return [];
  identity.key_file = path.resolve(base, identity.key_file);
  try {
    readSigningKey(identity.key_file);
    return [];
  } catch (error) {
    return [{ path: ['identity', 'key_file'], message: messageOf(error) }];
  }
}
