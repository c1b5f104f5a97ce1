import { VERSION } from '@steadfetch/core';
import { Command } from 'commander';
import { controlCommands } from './commands/controls.ts';
import { demoCommand } from './commands/demo.ts';
import { doctorCommand } from './commands/doctor.ts';
import { exportCommands } from './commands/export.ts';
import { extractCommand } from './commands/extract.ts';
import { identityCommand } from './commands/identity.ts';
import { linksCommand } from './commands/links.ts';
import { policyCommands } from './commands/policy.ts';
import { proxyCommands } from './commands/proxy.ts';
import { reportCommand } from './commands/report.ts';
import { runCommands } from './commands/run.ts';
import { serveCommands } from './commands/serve.ts';
import { statusCommands } from './commands/status.ts';
import { upkeepCommands } from './commands/upkeep.ts';

export const program = new Command('steadfetch')
  .description('Fetches lists of URLs and crawls sites. It stores each page once, and gives a reason for each failure.')
  .version(VERSION)
  .exitOverride()
  .showSuggestionAfterError()
  .addHelpText('after', '\nStart with:\n  steadfetch demo\n  steadfetch fetch urls.txt --out pages.jsonl');

const groups = [
  runCommands,
  serveCommands,
  statusCommands,
  exportCommands,
  extractCommand,
  linksCommand,
  reportCommand,
  controlCommands,
  policyCommands,
  identityCommand,
  proxyCommands,
  upkeepCommands,
  doctorCommand,
  demoCommand,
];
for (const register of groups) register(program);
