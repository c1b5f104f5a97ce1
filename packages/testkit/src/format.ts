import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';

/** The text as the formatter would write it to that file. A generated file then passes the linter. */
export function formatted(file: string, input: string): string {
  const biome = createRequire(import.meta.url).resolve('@biomejs/biome/bin/biome');
  return execFileSync(process.execPath, [biome, 'format', `--stdin-file-path=${file}`], { input }).toString();
}
