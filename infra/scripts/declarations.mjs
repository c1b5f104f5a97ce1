import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { entryOf, manifestOf, PACKAGES, ROOT } from './workspace.mjs';

const SPECIFIER = /(?<=\b(?:from |import |import\()['"])(?:\.\.?\/|@steadfetch\/)[^'"]+\b/g;

/**
 * @param {string} entry
 * @param {string} outDir
 */
function emit(entry, outDir) {
  const specifiers = PACKAGES.map(manifestOf).flatMap(({ name, exports }) =>
    Object.keys(exports ?? {}).map((subpath) => path.posix.join(name, subpath)),
  );
  const config = {
    extends: path.join(ROOT, 'tsconfig.json'),
    include: [path.join(ROOT, 'infra/text-imports.d.ts')],
    files: [path.join(ROOT, entry)],
    compilerOptions: {
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: ROOT,
      outDir,
      paths: Object.fromEntries(specifiers.map((name) => [name, [path.join(ROOT, entryOf(name))]])),
    },
  };
  const project = path.join(outDir, 'tsconfig.json');
  fs.writeFileSync(project, JSON.stringify(config));
  execFileSync(path.join(ROOT, 'node_modules/.bin/tsc'), ['--project', project], { stdio: 'inherit' });
}

/**
 * The declarations that a user of `entry` can reach, by their paths from the root. Imports between the workspace's
 * packages become relative, since those packages are not published.
 * @param {string} entry
 * @returns {Map<string, string>}
 */
export function declarations(entry) {
  const outDir = fs.mkdtempSync(path.join(ROOT, 'node_modules/.declarations-'));
  try {
    emit(entry, outDir);
    const files = new Map();
    const sources = new Set([entry]);
    for (const source of sources) {
      const name = source.replace(/\.ts$/, '.d.ts');
      const folder = path.posix.dirname(source);
      const text = fs.readFileSync(path.join(outDir, name), 'utf8').replace(SPECIFIER, (specifier) => {
        const target = specifier.startsWith('.') ? path.posix.join(folder, specifier) : entryOf(specifier);
        sources.add(target.replace(/\.js$/, '.ts'));
        return path.posix
          .relative(folder, target)
          .replace(/^(?!\.)/, './')
          .replace(/\.ts$/, '.js');
      });
      // The declarations use Node's types, which a user's compiler does not load unasked.
      files.set(name, source === entry ? `/// <reference types="node" />\n${text}` : text);
    }
    return files;
  } finally {
    fs.rmSync(outDir, { recursive: true });
  }
}
