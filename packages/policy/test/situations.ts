import { type Answer, BUILT_IN } from '@steadfetch/core';
import type { ExitUsed, UrlSituation } from '../src/index.ts';

export const answer = (status: number, headers = {}, body = ''): Answer => ({
  type: 'answer',
  status,
  headers,
  body: Buffer.from(body),
});

/** An exit that has been answering, in a pool of three. */
export const POOL: ExitUsed = { id: 'pool#1', gateway: false, others: 2, proven: true, known: true };
export const UNTRIED: ExitUsed = { ...POOL, proven: false, known: false };
export const SESSION: ExitUsed = { ...POOL, others: 0 };

export const situation = ({ settings = {}, ...rest } = {}): UrlSituation => ({
  settings: { ...BUILT_IN, ...settings },
  history: {},
  exit: null,
  repeatable: true,
  checkpoint: {},
  progress: { hop: { url: 'http://a.test/', method: 'GET', count: 0 }, answered: false },
  lastHost: null,
  mixedRoutes: false,
  ...rest,
});
