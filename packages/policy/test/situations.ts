import { type Answer, BUILT_IN } from '@steadfetch/core';
import type { Situation, Way } from '../src/index.ts';

export const answer = (status: number, headers = {}, body = ''): Answer => ({
  type: 'answer',
  status,
  headers,
  body: Buffer.from(body),
});

/** An exit that has been answering, in a pool of three. */
export const POOL: Way = { exit: 'pool#1', gateway: false, others: 2, proven: true, known: true };
export const UNTRIED: Way = { ...POOL, proven: false, known: false };
export const SESSION: Way = { ...POOL, others: 0 };

export const situation = ({ settings = {}, ...rest } = {}): Situation => ({
  settings: { ...BUILT_IN, ...settings },
  history: {},
  way: null,
  repeatable: true,
  ...rest,
});
