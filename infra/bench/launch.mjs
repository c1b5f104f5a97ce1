// Builds the product, then runs a TypeScript file of infra/ on a Node that cannot: launch.mjs FILE [ARGUMENT...]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { entryOf, ROOT } from '../scripts/workspace.mjs';

const entry = path.resolve(process.argv[2]);
// Inside node_modules, so that the bundle finds the libraries.
const outfile = path.join(ROOT, 'node_modules/.cache', `steadfetch-${process.pid}.mjs`);

execFileSync(process.execPath, [path.join(ROOT, 'infra/scripts/build.mjs')], { stdio: 'inherit' });
await build({
  entryPoints: [entry],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  define: { 'import.meta.url': JSON.stringify(pathToFileURL(entry).href) },
  plugins: [
    {
      name: 'workspace',
      setup: (bundler) =>
        bundler.onResolve({ filter: /^@steadfetch\// }, (args) => ({ path: path.join(ROOT, entryOf(args.path)) })),
    },
  ],
});
process.on('exit', () => fs.rmSync(outfile, { force: true }));
// An exit, unlike a signal, lets the script's own handlers end what it started.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
await import(pathToFileURL(outfile).href);
