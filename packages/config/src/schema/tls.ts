import type { Target } from '@steadfetch/core';
import type { z } from 'zod';
import { flag, optional, section, text } from './fields.ts';
import { hasVariable } from './values.ts';

/** The message never repeats the value, which may be a private key that was pasted in. */
export function certificatePathProblem(value: string): string | undefined {
  if (/-----|\n|^[\w+/=]{120,}$/.test(value) && !value.startsWith('/'))
    return 'must be the path of a file, not its contents, which would be stored';
  return hasVariable(value) ? 'must be the path of a file, with no variable in it' : undefined;
}

export function tlsSchema(): z.ZodType<Required<Target>['tls']> {
  const file = (): z.ZodType<string | null> => text(certificatePathProblem).nullable();
  return section(
    optional({
      ca_file: file().describe('A PEM file of root certificates to trust beside the public ones.'),
      cert_file: file().describe('A PEM file with the client certificate, and any intermediates after it.'),
      key_file: file().describe(
        "A PEM file with that certificate's private key. With null, the key is in `cert_file`.",
      ),
      verify: flag().describe("With false, the host's certificate is not checked."),
      legacy: flag().describe('Allows TLS 1.0 and 1.1, weak ciphers, small keys and old renegotiation.'),
    }),
  ).describe('Certificates and TLS versions. Paths are relative to the policy file.');
}
