import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { built } from '../../packages/testkit/src/index.ts';
import { PACKAGES, ROOT } from '../scripts/workspace.mjs';

/** A package may import those of the layers below its own, so the adapters cannot import each other. */
const LAYERS = [
  ['cli', 'testkit'],
  ['dashboard'],
  ['sdk'],
  ['admin'],
  ['producer', 'worker'],
  ['archive', 'content', 'formats', 'gate', 'queue', 'services', 'store', 'transport'],
  ['config'],
  ['policy'],
  ['core'],
];
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));

/** The packages that may know each driver. */
const DRIVERS = {
  '@aws-sdk/client-s3': ['archive'],
  '@aws-sdk/lib-storage': ['archive'],
  aws4: ['testkit'],
  bullmq: ['queue'],
  '@bull-board/api': ['dashboard'],
  '@bull-board/fastify': ['dashboard'],
  fastify: ['dashboard'],
  ioredis: ['gate', 'queue', 'testkit'],
  pg: ['store', 'testkit'],
  undici: ['transport'],
};

const SPECIFIER = /(?:\bfrom |^import |\b(?:import|require)\(\s*)'([^'\s]+)'/gm;

function isAllowed(folder, file, specifier) {
  const name = path.basename(folder);
  if (specifier.startsWith('.')) {
    const target = path.join(path.dirname(file), specifier);
    return target.startsWith(`${folder}/`) || target === 'package.json';
  }
  const [first, second] = specifier.split('/');
  if (first === '@steadfetch') return layerOf(second) > layerOf(name);
  return DRIVERS[first.startsWith('@') ? `${first}/${second}` : first]?.includes(name) ?? true;
}

/** Each import in a package's source, of types too, as the importing file and the specifier. */
const importsOf = (folder) =>
  fs
    .readdirSync(path.join(ROOT, folder, 'src'), { recursive: true })
    .filter((name) => /\.ts$/.test(name))
    .map((name) => `${folder}/src/${name}`)
    .flatMap((file) =>
      [...fs.readFileSync(path.join(ROOT, file), 'utf8').matchAll(SPECIFIER)].map((match) => [file, match[1]]),
    );

/**
 * An import links the two entries of the folder in which the paths part: `job/a.ts` importing `page/b.ts` links `job`
 * to `page`. So any circle of files shows as a circle between the files and folders that stand side by side.
 */
function circlesIn(imports) {
  const links = new Map();
  for (const [file, specifier] of imports.filter(([, specifier]) => specifier.startsWith('.'))) {
    const paths = [file, path.join(path.dirname(file), specifier)].map((each) => each.split('/'));
    const depth = paths[0].findIndex((name, i) => name !== paths[1][i]) + 1;
    const [from, to] = paths.map((names) => names.slice(0, depth).join('/'));
    links.set(from, (links.get(from) ?? new Set()).add(to));
  }
  const [circles, seen] = [[], new Set()];
  const visit = (entry, trail) => {
    if (trail.includes(entry)) circles.push([...trail.slice(trail.indexOf(entry)), entry].join(' > '));
    if (seen.has(entry)) return;
    seen.add(entry);
    for (const next of links.get(entry) ?? []) visit(next, [...trail, entry]);
  };
  for (const entry of links.keys()) visit(entry, []);
  return circles;
}

test.each(PACKAGES)('%s imports only what lies below it, and has no circle of files or folders', (folder) => {
  expect(LAYERS.flat()).toContain(path.basename(folder));
  const imports = importsOf(folder);
  expect(imports).not.toEqual([]);
  expect(imports.filter(([file, specifier]) => !isAllowed(folder, file, specifier))).toEqual([]);
  expect(circlesIn(imports)).toEqual([]);
});

test('a circle is found between files, and between folders whose files make none', () => {
  const circles = (...imports) => circlesIn(imports.map((pair) => pair.split(' ')));
  expect(circles('x/a.ts ./b.ts', 'x/b.ts ./a.ts')).toEqual(['x/a.ts > x/b.ts > x/a.ts']);
  expect(circles('x/a.ts ../y/b.ts', 'y/c.ts ../x/d.ts')).toEqual(['x > y > x']);
  expect(circles('index.ts ./x/a.ts', 'x/a.ts ../types.ts')).toEqual([]);
});

test('the build imports no ES module that it also requires, since Node throws where the two overlap', async () => {
  await built('cli.js');
  const read = (name) => fs.readFileSync(path.join(ROOT, name), 'utf8');
  const files = new Set(['cli.js', 'index.js']);
  for (const file of files)
    for (const [, chunk] of read(`dist/${file}`).matchAll(/"\.\/(chunk-\w+\.js|[\w-]+-\w{8}\.js)"/g)) files.add(chunk);
  const code = [...files].map((file) => read(`dist/${file}`)).join('\n');
  const { dependencies } = JSON.parse(read('package.json'));

  const modulesOf = (pattern) => {
    const names = [...code.matchAll(pattern)].map(([, name]) => /^(@[^/]+\/)?[^/]+/.exec(name)[0]);
    return names
      .filter((name) => name in dependencies)
      .map((name) => JSON.parse(read(`node_modules/${name}/package.json`)))
      .filter(({ type, exports }) => type === 'module' && !JSON.stringify(exports ?? '').includes('"require"'))
      .flatMap((manifest) => [manifest.name, ...Object.keys(manifest.dependencies ?? {})]);
  };
  const required = modulesOf(/\w*require\w*\("([^"]+)"\)/g);
  expect(required).toEqual(expect.arrayContaining(['@exodus/bytes', 'parse5']));
  expect(modulesOf(/(?:from |import\()"([^"]+)"/g).filter((name) => required.includes(name))).toEqual([]);
});
