import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A copy of dist/, so that a build in mid-run cannot put two versions to work on one database. */
export function copyBuild(): { cli: string; remove(): void } {
  // Inside node_modules, so that the copy finds the libraries.
  const cache = path.join(ROOT, 'node_modules/.cache');
  fs.mkdirSync(cache, { recursive: true });
  const folder = fs.mkdtempSync(path.join(cache, 'steadfetch-'));
  const copy = (name: string): void => fs.copyFileSync(path.join(ROOT, 'dist', name), path.join(folder, name));
  // The entry goes first: a build writes its chunks before it, so they are all in the listing that follows.
  copy('cli.js');
  for (const name of fs.readdirSync(path.join(ROOT, 'dist'))) if (name.endsWith('.js') && name !== 'cli.js') copy(name);
  fs.writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }');
  const remove = (): void => {
    process.off('exit', remove);
    fs.rmSync(folder, { recursive: true, force: true });
  };
  process.on('exit', remove);
  return { cli: path.join(folder, 'cli.js'), remove };
}
