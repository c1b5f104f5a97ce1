import { loadPolicy, Rules, shownChange } from '@steadfetch/config';
import { messageOf } from '@steadfetch/core';
import type { Command } from 'commander';
import { example, jsonOption } from '../options.ts';
import { plural, report, table, warn } from '../print.ts';
import { connected } from '../session.ts';

interface Flags {
  run?: string;
  json?: boolean;
}

async function check(file: string, { json }: Flags): Promise<void> {
  const policy = await loadPolicy(file).catch((error: unknown) => {
    if (json) report(json, { valid: false, error: messageOf(error) }, () => '');
    throw error;
  });
  const rules = new Rules({}, policy);
  const warnings = rules.warnings();
  try {
    rules.check();
  } catch (error) {
    warnings.push(`${messageOf(error)} (unless the fleet's policy defines it)`);
  }
  for (const warning of warnings) warn(warning);
  const [targets, routes] = [Object.keys(policy.targets ?? {}), Object.keys(policy.routes ?? {})];
  report(
    json,
    { valid: true, targets, routes, warnings },
    () => `${file} is valid: ${plural(targets.length, 'target')}, ${plural(routes.length, 'route')}.`,
  );
}

async function apply(file: string, { run, json }: Flags): Promise<void> {
  const policy = await loadPolicy(file);
  await connected(async (client) => {
    const applied = await client.applyPolicy(policy, { run });
    for (const warning of applied.warnings) warn(warning);
    const whose = run === undefined ? "The fleet's policy" : `The policy of run ${run}`;
    const rows = applied.changes.map((change) => [change.key, shownChange(change)]);
    report(json, applied, () =>
      rows.length > 0 ? `${whose} has changed:\n${table(rows, '  ')}` : `${whose} is as it was.`,
    );
  });
}

const show = (host: string | undefined, { run, json }: Flags): Promise<void> =>
  connected(async (client) => {
    const values = await client.showPolicy({ host, run });
    report(json, values, () =>
      table([
        ['key', 'from', 'value'],
        ...values.map(({ key, source, value }) => [key, source, JSON.stringify(value)]),
      ]),
    );
  });

export function policyCommands(program: Command): void {
  const policy = example(
    program.command('policy').description('check, apply or show a policy'),
    'policy check shop.yaml',
  );

  const checking = policy
    .command('check')
    .summary('validate a policy file')
    .description('Validates a policy file, and names each problem with its line.')
    .argument('<file>');
  example(checking.addOption(jsonOption()).action(check), 'policy check shop.yaml');

  const applying = policy
    .command('apply')
    .summary("replace the fleet's policy, or one run's")
    .description("Replaces the fleet's whole policy, and prints what changed. Workers follow it within two seconds.")
    .argument('<file>')
    .option('--run <id>', "replace this run's policy instead of the fleet's");
  example(applying.addOption(jsonOption()).action(apply), 'policy apply fleet.yaml');

  const showing = policy
    .command('show')
    .summary('show the values in force')
    .description('Shows each policy value that is in force, and which policy it comes from.')
    .argument('[host]', 'a host, or the URL of a page')
    .option('--run <id>', "include this run's policy");
  example(showing.addOption(jsonOption()).action(show), 'policy show example.com --run monday');
}
