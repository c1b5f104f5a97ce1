import { createPublicKey, generateKeyPairSync } from 'node:crypto';
import { keyDirectoryOf, VERSION } from '@steadfetch/core';
import { startOrigin } from '@steadfetch/testkit';
import { createVerifier, httpbis } from 'http-message-signatures';
import { expect, test } from 'vitest';
import { folder, quick, start } from '../../sdk/test/harness.ts';
import { endings, moved, times } from '../../sdk/test/outcomes.ts';

const pem = ({ privateKey }) => privateKey.export({ type: 'pkcs8', format: 'pem' });

test('every request names the crawler, and has a signature for its own host that another library accepts', async () => {
  const { steadfetch } = await start();
  const key_file = folder()('bot.pem', pem(generateKeyPairSync('ed25519')));
  const identity = { name: 'AcmeBot', contact: 'https://acme.test/bot', key_file, directory: 'https://acme.test' };
  const other = await startOrigin();
  const site = await startOrigin(({ path }) => (path === '/away' ? moved(other.url('/there')) : 200));
  const run = await steadfetch.fetch([...site.urls(3), site.url('/away')], { policy: quick({}, { identity }) });

  const { keys } = await keyDirectoryOf(key_file);
  const keyLookup = async ({ keyid }) => {
    const key = keys.find(({ kid }) => kid === keyid);
    return key ? { verify: createVerifier(createPublicKey({ key, format: 'jwk' }), 'ed25519') } : null;
  };
  const demands = {
    keyLookup,
    requiredFields: ['@authority', 'signature-agent'],
    requiredParams: ['created', 'expires', 'tag'],
  };
  const verified = (origin, hits) =>
    Promise.all(
      hits.map(({ method, path, headers }) =>
        httpbis.verifyMessage(demands, { method, url: origin.url(path), headers }),
      ),
    );
  expect(await endings(run)).toEqual(times(4, 'ok'));
  expect([await verified(site, site.hits), await verified(other, other.hits)]).toEqual([times(4, true), [true]]);
  expect(await verified(other, site.hits)).toEqual(times(4, false));
  expect(new Set(site.hits.map(({ headers }) => headers.signature)).size).toBe(1);
  expect(other.hits[0]?.headers).toMatchObject({
    'user-agent': `AcmeBot steadfetch/${VERSION} (+https://acme.test/bot)`,
    'signature-agent': '"https://acme.test"',
  });
  expect(Object.keys(keys[0] ?? {})).toEqual(['kty', 'crv', 'x', 'kid']);
});

test('a key that cannot be used is refused before the run begins, and is never quoted', async () => {
  const { steadfetch } = await start();
  const [file, site] = [folder(), await startOrigin()];
  const refusal = (key_file) =>
    steadfetch
      .fetch([site.url()], { policy: quick({}, { identity: { key_file, directory: 'https://acme.test' } }) })
      .catch(String);
  const key = pem(generateKeyPairSync('ec', { namedCurve: 'P-256' }));

  expect(await refusal(file('absent.pem'))).toMatch(/identity.key_file.*no such file/);
  expect(await refusal(file('text.pem', 'hello'))).toMatch(/no private key; set identity.key_file/);
  expect(await refusal(file('ec.pem', key))).toMatch(/not Ed25519/);
  expect(await refusal(key)).toMatch(/neither its contents/);
  expect(await refusal(key)).not.toContain(key.split('\n')[1].slice(0, 20));
  expect(site.wire().connections).toBe(0);
});
