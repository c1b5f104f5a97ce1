import { expect, it } from 'vitest';
import { Cookies } from '../src/cookies.ts';

const SHOP = new URL('https://www.shop.example/');

it('gives a cookie only where it belongs, also after being saved', async () => {
  const jar = new Cookies();
  const lines = ['own=1', 'wide=2; Domain=shop.example', 'safe=3; Secure', 'alien=4; Domain=other.example'];
  await jar.take(SHOP, { 'set-cookie': [...lines, 'gone=5; Max-Age=0', `huge=${'x'.repeat(9000)}`] });
  const restored = new Cookies(JSON.parse(JSON.stringify(jar)));

  const places = [SHOP, 'http://www.shop.example/', 'https://img.shop.example/', 'https://other.example/'];
  const sent = await Promise.all(places.map((place) => restored.headerFor(new URL(place))));
  expect(sent).toEqual(['own=1; wide=2; safe=3', 'own=1; wide=2', 'wide=2', '']);
});
