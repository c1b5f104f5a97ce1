import { messageOf, SteadfetchError } from '@steadfetch/core';
import { CommanderError } from 'commander';
import { EXIT } from './exit.ts';
import { say } from './print.ts';
import { program } from './program.ts';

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
