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
    .description('check the services, this machine and the routes, and say how to mend what is wrong')
    .option('--policy <file>', "check what this policy needs, beside the fleet's")
    .addOption(jsonOption())
    .action(doctor);
  example(command, 'doctor --policy shop.yaml');
}
