import { messageOf, SteadfetchError, VERSION } from '@steadfetch/core';
import { Command, CommanderError } from 'commander';
import { controlCommands } from './commands/controls.ts';
import { demoCommand } from './commands/demo.ts';
import { doctorCommand } from './commands/doctor.ts';
import { exportCommands } from './commands/export.ts';
import { linksCommand } from './commands/links.ts';
import { policyCommands } from './commands/policy.ts';
import { proxyCommands } from './commands/proxy.ts';
import { reportCommand } from './commands/report.ts';
import { runCommands } from './commands/run.ts';
import { serveCommands } from './commands/serve.ts';
import { statusCommands } from './commands/status.ts';
import { upkeepCommands } from './commands/upkeep.ts';
import { EXIT } from './exit.ts';
import { say } from './print.ts';

const program = new Command('steadfetch')
  .description('Gets every page that can be had, stores each once, and gives a reason for the rest.')
  .version(VERSION)
  .exitOverride()
  .showSuggestionAfterError()
  .addHelpText('after', '\nStart with:\n  steadfetch demo\n  steadfetch fetch urls.txt --out pages.jsonl');

const groups = [
  runCommands,
  serveCommands,
  statusCommands,
  exportCommands,
  linksCommand,
  reportCommand,
  controlCommands,
  policyCommands,
  proxyCommands,
  upkeepCommands,
  doctorCommand,
  demoCommand,
];
for (const register of groups) register(program);

function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.finished : EXIT.usage;
  if (error instanceof SteadfetchError) {
    say(`error: ${error.message}`);
    return error.code === 'unavailable' ? EXIT.stuck : EXIT.usage;
  }
  const verbose = /^(debug|trace)$/i.test(process.env.LOG_LEVEL ?? '') && error instanceof Error;
  say(verbose ? `error: ${error.stack}` : `error: ${messageOf(error)} (this is a bug; LOG_LEVEL=debug shows where)`);
  return EXIT.stuck;
}

// A reader that has left, such as `head`, is no error.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
}
// An interrupted read of stdin would keep the process alive.
setTimeout(() => process.stdout.write('', () => process.exit()), 500).unref();
