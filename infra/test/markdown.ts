import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../scripts/workspace.mjs';

export const readPage = (page: string) => fs.readFileSync(path.join(ROOT, page), 'utf8');

export const FENCE = /^```(\w*)\n(.*?)^```$/gms;

/** A page's code blocks, each with the prose between it and the block before it. */
export function blocksOf(markdown: string) {
  let end = 0;
  return [...markdown.matchAll(FENCE)].map((match) => {
    const before = markdown.slice(end, match.index).replace(/\s+/g, ' ');
    end = match.index + match[0].length;
    return { language: match[1], code: match[2], before };
  });
}
