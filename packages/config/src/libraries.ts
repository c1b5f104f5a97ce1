import { createRequire } from 'node:module';

// Every command imports this package and few read a policy, so these 200 ms of libraries load on first use.
const require = createRequire(import.meta.url);

export const zod = (): typeof import('zod') => require('zod');
export const yaml = (): typeof import('yaml') => require('yaml');
export const cssSelect = (): typeof import('css-select') => require('css-select');
export const encodings = (): typeof import('@exodus/bytes/encoding.js') => require('@exodus/bytes/encoding.js');
export const levenshtein = (): typeof import('fastest-levenshtein') => require('fastest-levenshtein');
export const re2js = (): typeof import('re2js') => require('re2js');
export const tldts = (): typeof import('tldts') => require('tldts');
