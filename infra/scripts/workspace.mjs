import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The folders of the workspace's packages, from the root. */
export const PACKAGES = ['apps', 'packages']
  .flatMap((group) => fs.readdirSync(path.join(ROOT, group)).map((name) => `${group}/${name}`))
  .filter((folder) => fs.existsSync(path.join(ROOT, folder, 'package.json')));

/** @param {string} folder */
export const manifestOf = (folder) => JSON.parse(fs.readFileSync(path.join(ROOT, folder, 'package.json'), 'utf8'));

/**
 * The source file behind `@steadfetch/x`, from the root. The build does not follow pnpm's links to find it, because
 * npm makes none when it installs from a git URL.
 * @param {string} specifier
 * @returns {string}
 */
export function entryOf(specifier) {
  const [, name, ...subpath] = specifier.split('/');
  const folder = PACKAGES.find((each) => path.basename(each) === name);
  const file = folder && manifestOf(folder).exports[['.', ...subpath].join('/')];
  if (!file) throw new Error(`no package of the workspace exports ${specifier}`);
  return path.posix.join(folder, file);
}
