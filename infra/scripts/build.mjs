// Bundles the workspace into dist/. With --release it also writes the declarations and removes what is stale.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { entryOf, ROOT } from './workspace.mjs';

const DIST = path.join(ROOT, 'dist');
const CLI = path.join(DIST, 'cli.js');
/** Each becomes dist/NAME.js. A file that runs as a process or a thread of its own needs a line here. */
const ENTRIES = {
  cli: 'apps/cli/src/main.ts',
  'document-process': 'packages/worker/src/page/reading/document-process.ts',
  index: 'packages/sdk/src/index.ts',
  keeper: 'packages/services/src/keeper.ts',
  'rules-thread': 'packages/admin/src/inspect/rules-thread.ts',
  thread: 'packages/worker/src/page/reading/thread.ts',
  setup: 'packages/services/src/setup.ts',
};
/** Libraries whose `import` becomes a `require`. */
const REQUIRED = [
  // To import CommonJS, Node first scans its source for the names that it exports, which slows every start.
  ...['bullmq', 'ioredis', 'pg', 'pino', 'undici'],
  // These share ES modules with libraries that are required on first use, which throws while an import is loading them.
  ...['@exodus/bytes/.*', 'encoding-sniffer', 'htmlparser2'],
];
const IMPORTED = /(?<=\b(?:from |import |import\()['"])(?:\.\.?\/|@steadfetch\/)[^'"]+\b/g;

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
    bundler.onLoad({ filter: /./ }, (args) =>
      args.suffix === '?raw' ? { contents: fs.readFileSync(args.path), loader: 'text' } : undefined,
    );
  },
};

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

// A command may start during the build, so each file is renamed into place, and the chunks go before the entries.
const isEntry = (/** @type {{ path: string }} */ file) => Number(path.basename(file.path, '.js') in ENTRIES);
fs.mkdirSync(DIST, { recursive: true });
for (const { path: file, text } of outputFiles.sort((a, b) => isEntry(a) - isEntry(b))) {
  const draft = `${file}.${process.pid}.draft`;
  if (file === CLI) fs.writeFileSync(draft, text.replace(/^(#!.*\n)?/, '#!/usr/bin/env node\n'), { mode: 0o755 });
  else fs.writeFileSync(draft, text);
  fs.renameSync(draft, file);
}

if (process.argv.includes('--release')) {
  // Only a release removes old files, because a running command may still load a chunk of the build that it started from.
  for (const file of fs.readdirSync(DIST).map((name) => path.join(DIST, name))) {
    const stale = !file.endsWith('.draft') && !outputFiles.some((output) => output.path === file);
    if (stale) fs.rmSync(file, { recursive: true, force: true });
  }
  writeDeclarations();
}

/** Keeps what the library's entry reaches. Imports of the workspace's packages, which are not published, become relative. */
function writeDeclarations() {
  const project = path.join(ROOT, 'infra/scripts/tsconfig.types.json');
  execFileSync(path.join(ROOT, 'node_modules/.bin/tsc'), ['--project', project], { stdio: 'inherit' });
  const fileOf = (/** @type {string} */ source) => path.join(DIST, 'types', source.replace(/\.[jt]s$/, '.d.ts'));
  const texts = new Map([[ENTRIES.index, '']]);
  for (const source of texts.keys()) {
    const folder = path.dirname(source);
    const text = fs.readFileSync(fileOf(source), 'utf8').replace(IMPORTED, (specifier) => {
      const target = specifier.startsWith('.') ? path.join(folder, specifier) : entryOf(specifier);
      if (!texts.has(target)) texts.set(target, '');
      return path
        .relative(folder, target)
        .replace(/^(?!\.)/, './')
        .replace(/\.ts$/, '.js');
    });
    // The declarations use Node's types, which a user's compiler does not load unasked.
    texts.set(source, `/// <reference types="node" />\n${text}`);
  }
  fs.rmSync(path.join(DIST, 'types'), { recursive: true });
  for (const [source, text] of texts) {
    fs.mkdirSync(path.dirname(fileOf(source)), { recursive: true });
    fs.writeFileSync(fileOf(source), text);
  }
}
