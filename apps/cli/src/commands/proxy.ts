import { checkProxies, type RouteCheck } from '@steadfetch/admin';
import { loadPolicy } from '@steadfetch/config';
import type { Command } from 'commander';
import { EXIT } from '../exit.ts';
import { example, jsonOption, wholeNumber } from '../options.ts';
import { count, plural, report, table } from '../print.ts';

interface Flags {
  policy?: string;
  echo?: string;
  maxExits?: number;
  json?: boolean;
}

const NO_ROUTE = 'There is no route, so requests go direct. Set PROXY_URL, or give a --policy that has routes.';
const NO_ECHO =
  "Only connections and credentials were checked. Add --echo URL, a URL that answers with the caller's address,\n" +
  'to see the addresses of the exits, whether a gateway rotates, and whether a session holds.';

function describe({ route, ok, error, warnings, size, exits, rotates, session_holds }: RouteCheck): string {
  const addresses = new Set(exits.flatMap(({ address }) => address ?? [])).size;
  const facts = [
    size > 0 && `${count(exits.filter((exit) => exit.ok).length)} of ${plural(exits.length, 'exit')} passed`,
    exits.length < size && `a sample of ${count(size)} (--max-exits tries more)`,
    addresses > 1 && `${count(addresses)} different addresses`,
    rotates !== null && (rotates ? 'rotates' : 'does not rotate'),
    session_holds !== null && (session_holds ? 'a session holds' : 'a session does not hold'),
  ].filter(Boolean);
  const rows = exits.map((exit) => [
    exit.exit,
    exit.ok ? 'ok' : 'BROKEN',
    `${exit.duration_ms} ms`,
    exit.error ?? exit.address ?? (exit.authenticated ? 'credentials accepted' : 'answers, but refused the request'),
  ]);
  return [
    [`${route}: ${ok ? 'ok' : 'BROKEN'}`, ...facts].join('; '),
    table(rows, '  '),
    error && `  ${error}`,
    ...warnings.map((warning) => `  warning: ${warning}`),
  ]
    .filter(Boolean)
    .join('\n');
}

async function check({ policy: file, echo, maxExits, json }: Flags): Promise<void> {
  const policy = file === undefined ? undefined : await loadPolicy(file);
  const checked = await checkProxies({ env: process.env, policy, echo, maxExits });
  const parts = [...checked.routes.map(describe), ...(echo ? [] : [NO_ECHO])];
  report(json, checked, () => (checked.routes.length > 0 ? parts.join('\n\n') : NO_ROUTE));
  if (!checked.ok) process.exitCode = EXIT.failed;
}

export function proxyCommands(program: Command): void {
  const usage = 'proxy check --policy shop.yaml --echo https://example.com/my-ip';
  const checking = example(program.command('proxy').description('try the routes before a run'), usage)
    .command('check')
    .summary('try each route before a run')
    .description(
      'Tries the proxies and scraping APIs of a policy, and PROXY_URL and STICKY_PROXY_URL. ' +
        'With --echo it also shows their addresses, whether a gateway rotates, and whether a session keeps its address.',
    )
    .option('--policy <file>', "try this policy's routes instead of the fleet's")
    .option('--echo <url>', 'a URL that answers with the caller\'s address, as text or {"ip": …}')
    .option('--max-exits <n>', 'the most proxies to try on each route (default: 100)', wholeNumber(1, 100_000))
    .addOption(jsonOption())
    .action(check);
  example(checking, usage);
}
