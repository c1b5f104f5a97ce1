import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { checkPolicy, loadPolicy, Rules } from '@steadfetch/config';
import { certificate, startOrigin } from '@steadfetch/testkit';
import { afterAll, expect, it } from 'vitest';
import { quick, start } from '../../sdk/test/harness.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-tls-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));
const { cert, key } = certificate();
const files = { 'me.pem': cert, 'me.key': key, 'both.pem': key + cert, 'other.key': certificate('127.0.0.2').key };
for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);

function load(policy) {
  fs.writeFileSync(path.join(folder, 'policy.json'), JSON.stringify(policy));
  return loadPolicy(path.join(folder, 'policy.json'));
}

it('takes paths from the policy file, merges tls key by key, and keeps no contents', async () => {
  const policy = await load({
    routes: { pool: { proxies: ['http://proxy.example:1'], ca_file: 'me.pem' } },
    defaults: { tls: { ca_file: 'me.pem', key_file: 'me.key' } },
    targets: { 'a.example': { tls: { cert_file: 'me.pem', legacy: true }, http2: true } },
  });
  const [pem, keyFile] = [path.join(folder, 'me.pem'), path.join(folder, 'me.key')];
  expect(new Rules({}, policy).for('a.example').settings).toMatchObject({
    tls: { ca_file: pem, cert_file: pem, key_file: keyFile, verify: true, legacy: true },
    http2: true,
  });
  expect(policy.routes.pool.ca_file).toBe(pem);
  await expect(load({ defaults: { tls: { cert_file: 'both.pem' } } })).resolves.toBeDefined();
});

it.each([
  [{ ca_file: 'none.pem' }, /tls.ca_file .*none.pem.*no such file/],
  [{ ca_file: '.' }, /not a file/],
  [{ ca_file: 'me.key' }, /holds no certificate/],
  [{ cert_file: 'me.pem' }, /no private key; set tls.key_file/],
  [{ key_file: 'me.key' }, /set tls.cert_file too/],
  [{ cert_file: 'me.pem', key_file: 'other.key' }, /not the key of/],
  [{ cert_file: 'me.pem', key_file: key }, /path of a file, not its contents/],
])('refuses files that cannot be used (%#)', async (tls, message) => {
  const error = await load({ defaults: { tls } }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'policy', message: expect.stringMatching(message) });
  expect(error.message).not.toContain(key.split('\n')[1].slice(0, 30));
});

it('refuses tls from a stranger', () => {
  const policy = { targets: { 'a.example': { tls: { verify: false } } } };
  expect(() => checkPolicy(policy, { untrusted: true })).toThrow(/a.example.tls cannot be set/);
});

it('blocks the run in a worker that lacks a file, and goes on once it is there', async () => {
  const [{ steadfetch }, site] = [await start(), await startOrigin(undefined, { tls: true })];
  const file = path.join(folder, 'root.pem');
  fs.writeFileSync(file, cert);
  await steadfetch.enqueue(site.urls(2), { run: 'r', policy: quick({ tls: { ca_file: file } }) });
  fs.rmSync(file);
  const blocked = await (await steadfetch.fetch(null, { run: 'r' })).status();
  expect(blocked).toMatchObject({ state: 'blocked', pending: 2 });
  expect(JSON.stringify(blocked)).toContain('root.pem');
  fs.writeFileSync(file, cert);
  expect(await (await steadfetch.fetch(null, { run: 'r' })).status()).toMatchObject({ state: 'done', ok: 2 });
});
