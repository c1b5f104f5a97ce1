import { expect, it } from 'vitest';
import { redirectOf } from '../src/index.ts';
import { answer } from './situations.ts';

const FROM = new URL('https://shop.example/a/b?q=1');
const after = (status, location, method = 'GET') => redirectOf(answer(status, { location }), FROM, method);

it.each([
  ['c', 'https://shop.example/a/c'],
  ['?page=2#top', 'https://shop.example/a/b?page=2'],
  ['//other.example', 'https://other.example/'],
  ['HTTP://me:secret@Other.example:80/a b', 'http://other.example/a%20b'],
  [Buffer.from('/größe').toString('latin1'), 'https://shop.example/gr%C3%B6%C3%9Fe'],
  [Buffer.from('//bücher.example/').toString('latin1'), 'https://xn--bcher-kva.example/'],
  ['/caf\xe9', 'https://shop.example/caf%E9'],
  [['/first', '/second'], 'https://shop.example/first'],
])('resolves the Location %j', (location, href) => {
  expect(after(302, location).url.href).toBe(href);
});

it.each([
  [301, 'GET PUT HEAD'],
  [302, 'GET PUT HEAD'],
  [303, 'GET GET HEAD'],
  [307, 'POST PUT HEAD'],
  [308, 'POST PUT HEAD'],
])('after a %i, POST, PUT and HEAD become %s', (status, methods) => {
  expect(['POST', 'PUT', 'HEAD'].map((method) => after(status, '/', method).method).join(' ')).toBe(methods);
});

it('follows no other status, and none without a Location', () => {
  const all = [after(201, '/'), after(300, '/'), after(304, '/'), after(302, undefined), after(302, '')];
  expect(all).toEqual(Array(5).fill(null));
});

it.each(['mailto:sales@shop.example', 'ftp://me:secret@shop.example/', 'http://['])(
  'refuses to go to %s',
  (location) => {
    const refusal = after(302, location);
    expect(refusal).toMatchObject({ type: 'failure', kind: 'bad_response', sent: true });
    expect(refusal.message).not.toContain('secret');
  },
);
