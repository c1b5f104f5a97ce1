import { loadPolicy } from '@steadfetch/config';
import { keyDirectoryOf, UsageError } from '@steadfetch/core';
import type { Command } from 'commander';
import { example } from '../options.ts';
import { report } from '../print.ts';

async function printDirectory({ policy }: { policy: string }): Promise<void> {
  const { identity } = await loadPolicy(policy);
  if (!identity?.key_file)
    throw new UsageError(
      `${policy} has no identity.key_file; make a key with "openssl genpkey -algorithm ed25519 -out bot.pem", and name it there`,
    );
  report(true, await keyDirectoryOf(identity.key_file), () => '');
}

export function identityCommand(program: Command): void {
  const command = program
    .command('identity')
    .summary('print the key directory to publish')
    .description("Prints the public key of a policy's identity, as the JSON that sites fetch to check its signatures.")
    .requiredOption('--policy <file>', 'the policy that has the identity');
  example(command.action(printDirectory), 'identity --policy bot.yaml');
}
