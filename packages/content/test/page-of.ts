import { Page } from '../src/index.ts';

export const answerOf = (body, type = 'text/html', headers = {}) => ({
  type: 'answer' as const,
  status: 200,
  headers: { 'content-type': type ?? undefined, ...headers },
  body: Buffer.from(body),
});

export const pageOf = (body, type = 'text/html', headers = {}, url = 'https://shop.test/a/b?q=1') =>
  new Page(url, answerOf(body, type, headers), 'utf-8');

export const latin1 = (text) => Buffer.from(text, 'latin1');
