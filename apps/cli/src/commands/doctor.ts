import { diagnose } from '@steadfetch/admin';
import { loadPolicy } from '@steadfetch/config';
import type { Command } from 'commander';
import { EXIT } from '../exit.ts';
import { example, jsonOption } from '../options.ts';
import { report, table } from '../print.ts';

async function doctor({ policy, json }: { policy?: string; json?: boolean }): Promise<void> {
  const diagnosis = await diagnose(process.env, policy === undefined ? {} : await loadPolicy(policy));
  const rows = diagnosis.checks.flatMap(({ name, state, detail, fix }) => [
    [state === 'fail' ? 'FAIL' : state, name, detail],
    ...(fix ? [['', '', `fix: ${fix}`]] : []),
  ]);
  report(json, diagnosis, () => table(rows));
  if (!diagnosis.ok) process.exitCode = EXIT.stuck;
}

export function doctorCommand(program: Command): void {
  const command = program
    .command('doctor')
    .summary('check the services and this machine')
    .description(
      "Checks Node, Redis, Postgres, the limit on open files, the policies' variables and routes, and the browser. " +
        'It gives the fix for each fault. Run it where the workers run.',
    )
    .option('--policy <file>', "also check what this policy needs (default: only the fleet's policy)")
    .addOption(jsonOption())
    .action(doctor);
  example(command, 'doctor --policy shop.yaml');
}
