import { expect, it } from 'vitest';
import { Cookies } from '../src/request/cookies.ts';

const SHOP = new URL('https://www.shop.example/');

async function sent(jar, url, cookie?) {
  const headers = cookie ? { cookie } : {};
  await jar.addTo(headers, new URL(url));
  return headers.cookie;
}

it("lets the site's cookie replace or delete one that was given, also after being saved", async () => {
  const jar = new Cookies();
  await jar.take(SHOP, {
    'set-cookie': ['sid=new', 'cart=; Max-Age=0', 'old=; Expires=Thu, 01 Jan 1970 00:00:00 GMT'],
  });
  const restored = new Cookies(JSON.parse(JSON.stringify(jar)));

  expect(await sent(restored, SHOP, 'sid=old;lang=en; cart=3; old=1')).toBe('lang=en; sid=new');
  expect(await sent(restored, 'https://other.example/', 'sid=old; cart=3')).toBe('sid=old; cart=3');
});

it('gives a cookie only where it belongs, also after being saved', async () => {
  const jar = new Cookies();
  const lines = ['own=1', 'wide=2; Domain=shop.example', 'safe=3; Secure', 'alien=4; Domain=other.example'];
  await jar.take(SHOP, { 'set-cookie': [...lines, 'gone=5; Max-Age=0', `huge=${'x'.repeat(9000)}`] });
  const restored = new Cookies(JSON.parse(JSON.stringify(jar)));

  const places = [SHOP, 'http://www.shop.example/', 'https://img.shop.example/', 'https://other.example/'];
  const headers = await Promise.all(places.map((place) => sent(restored, place)));
  expect(headers).toEqual(['own=1; wide=2; safe=3', 'own=1; wide=2', 'wide=2', undefined]);
});
