// Bundles the workspace into dist/. With --release it also writes the declarations and removes what is stale.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { declarations } from './declarations.mjs';
import { entryOf, ROOT } from './workspace.mjs';

const DIST = path.join(ROOT, 'dist');
const CLI = path.join(DIST, 'cli.js');
const ENTRIES = {
  cli: 'apps/cli/src/main.ts',
  index: 'packages/sdk/src/index.ts',
  keeper: 'packages/services/src/keeper.ts',
  setup: 'packages/services/src/setup.ts',
};
/** Libraries whose `import` becomes a `require`. */
const REQUIRED = [
  // To import CommonJS, Node first scans its source for the names that it exports, which slows every start.
  ...['bullmq', 'ioredis', 'pg', 'pino', 'undici'],
  // These share ES modules with libraries that are required on first use, which throws while an import is loading them.
  ...['@exodus/bytes/.*', 'encoding-sniffer', 'htmlparser2'],
];
const release = process.argv.includes('--release');

/** @type {import('esbuild').Plugin} */
const workspace = {
  name: 'workspace',
  setup(bundler) {
    bundler.onResolve({ filter: /^@steadfetch\// }, (args) => ({ path: path.join(ROOT, entryOf(args.path)) }));
    bundler.onResolve({ filter: new RegExp(`^(${REQUIRED.join('|')})$`) }, ({ path, namespace }) =>
      namespace === 'required' ? { path, external: true } : { path, namespace: 'required' },
    );
    bundler.onLoad({ filter: /./, namespace: 'required' }, (args) => ({
      contents: `module.exports = require('${args.path}');`,
    }));
    bundler.onResolve({ filter: /\?raw$/ }, (args) => ({
      path: path.resolve(args.resolveDir, args.path.replace(/\?raw$/, '')),
      suffix: '?raw',
    }));
    bundler.onLoad({ filter: /./ }, (args) =>
      args.suffix === '?raw' ? { contents: fs.readFileSync(args.path), loader: 'text' } : undefined,
    );
  },
};

/** @returns {Promise<Map<string, string>>} Each file's text, chunks before the entries that import them. */
async function bundle() {
  const { outputFiles } = await build({
    absWorkingDir: ROOT,
    entryPoints: ENTRIES,
    outdir: DIST,
    // Chunks lie beside the entries, so that any of them finds ./keeper.js.
    chunkNames: 'chunk-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    packages: 'external',
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    plugins: [workspace],
    write: false,
  }).catch((error) => {
    // esbuild has printed its own errors.
    if (error.errors) process.exit(1);
    throw error;
  });
  const isEntry = (/** @type {{ path: string }} */ file) => Number(path.basename(file.path, '.js') in ENTRIES);
  const files = new Map(outputFiles.sort((a, b) => isEntry(a) - isEntry(b)).map((file) => [file.path, file.text]));
  return files.set(CLI, `#!/usr/bin/env node\n${files.get(CLI)?.replace(/^#!.*\n/, '')}`);
}

/**
 * By renaming, so that a command that starts during the build reads whole files.
 * @param {string} file
 * @param {string} text
 */
function write(file, text) {
  const draft = `${file}.${process.pid}.draft`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(draft, text, { mode: file === CLI ? 0o755 : 0o644 });
  fs.renameSync(draft, file);
}

const files = await bundle();
if (release) for (const [name, text] of declarations(ENTRIES.index)) files.set(path.join(DIST, 'types', name), text);
for (const [file, text] of files) write(file, text);

// Only a release does this, because a running command may still load a chunk of the build that it started from.
if (release) {
  for (const name of fs.readdirSync(DIST, { recursive: true, encoding: 'utf8' })) {
    const file = path.join(DIST, name);
    if (/\.[jt]s$/.test(name) && !files.has(file)) fs.rmSync(file, { force: true });
  }
}
