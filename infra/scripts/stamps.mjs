// Remembers what the last install and the last build were made from. Starting turbo only to learn that nothing
// changed would cost more than most commands do.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { PACKAGES, ROOT } from './workspace.mjs';

const FOLDER = path.join(ROOT, 'node_modules/.cache/steadfetch');
const MANIFESTS = [
  'pnpm-lock.yaml',
  'pnpm-workspace.yaml',
  ...['.', ...PACKAGES].map((each) => `${each}/package.json`),
];
const SOURCES = ['tsconfig.json', 'infra/scripts', ...PACKAGES.map((each) => `${each}/src`)];

/**
 * @param {string} name A file or a folder, from the root.
 * @returns {string[]}
 */
function describe(name) {
  const file = path.join(ROOT, name);
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return fs.readdirSync(file).flatMap((child) => describe(`${name}/${child}`));
  return [`${name} ${stats?.size} ${stats?.mtimeMs}`];
}

/** @param {string[]} parts */
const hash = (parts) => createHash('sha256').update(parts.join('\n')).digest('hex');

/** npm's own lock file is there once npm has rearranged node_modules. */
export const installInputs = () =>
  hash([
    ...MANIFESTS.map((name) => fs.readFileSync(path.join(ROOT, name), 'utf8')),
    ...describe('node_modules/.package-lock.json'),
    String(fs.existsSync(path.join(ROOT, 'node_modules/.pnpm'))),
  ]);

export const buildInputs = () => hash([...MANIFESTS, ...SOURCES].flatMap(describe));

/**
 * @param {string} step
 * @param {string} inputs
 */
export function isDone(step, inputs) {
  const file = path.join(FOLDER, step);
  return fs.existsSync(file) && fs.readFileSync(file, 'utf8') === inputs;
}

/**
 * @param {string} step
 * @param {string} inputs
 */
export function markDone(step, inputs) {
  fs.mkdirSync(FOLDER, { recursive: true });
  fs.writeFileSync(path.join(FOLDER, step), inputs);
}
