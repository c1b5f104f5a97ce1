import { freshServices, startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { connect } from '../../sdk/src/connect.ts';
import { checkProxies } from '../src/index.ts';

const wantsPassword = ({ password }) => (password === 'right-one' ? undefined : 'bad_credentials');
const pool = (proxies) => ({ routes: { pool: { proxies } } });

test.each(['http', 'socks5'])('with no echo, a %s proxy is still asked to accept its credentials', async (scheme) => {
  const proxy = await startProxy(wantsPassword, { scheme });
  const env = { A: proxy.url('me:right-one'), B: proxy.url('me:wrong-one') };
  const checked = await checkProxies({ env, policy: pool(['${A}', '${B}']) });
  expect(checked).toMatchObject({ ok: false, routes: [{ rotates: null, session_holds: null }] });
  expect(checked.routes[0].exits).toMatchObject([
    { ok: true, authenticated: true },
    { ok: false, authenticated: false },
  ]);
  expect(JSON.stringify(checked)).not.toMatch(/right-one|wrong-one/);
});

test('a pool shows the address of each exit, and the exit that is dead', async () => {
  const [live, dead] = [await startProxy(undefined, { ip: '127.0.0.2' }), await startProxy()];
  const echo = await startOrigin((hit) => ({ body: `${hit.from}\n` }));
  await dead.close();
  const { routes } = await checkProxies({ env: {}, policy: pool([live.url(), dead.url()]), echo: echo.url() });
  expect(routes).toMatchObject([
    { ok: false, session_holds: true, exits: [{ address: '127.0.0.2' }, { error: expect.stringMatching(/refused/) }] },
  ]);
});

test('a gateway must rotate, and a sticky one must hold', async () => {
  const gateway = await startProxy();
  // The echo stands for the provider's network too: it gives each user name an address.
  const echo = await startOrigin(() => {
    const users = gateway.asks.map((ask) => ask.user);
    const number = users.at(-1) === 'any' ? users.length : users.indexOf(users.at(-1));
    return { body: JSON.stringify({ ip: `192.0.2.${number}` }) };
  });
  const check = async (rotating, sticky) => {
    const env = { PROXY_URL: gateway.url(`${rotating}:x`), STICKY_PROXY_URL: gateway.url(`${sticky}:x`) };
    return (await checkProxies({ env, policy: {}, echo: echo.url() })).routes;
  };
  expect(await check('any', 'id-{session}')).toMatchObject([
    { route: 'PROXY_URL', ok: true, rotates: true, warnings: [] },
    { route: 'STICKY_PROXY_URL', ok: true, session_holds: true },
  ]);
  expect(await check('fixed', 'any')).toMatchObject([
    { ok: true, rotates: false, warnings: [expect.stringMatching(/one address/)] },
    { ok: false, session_holds: false, error: expect.stringContaining('{session}') },
  ]);
});

test('an API gets one request, and a missing variable breaks only its own route', async () => {
  const api = await startOrigin(({ headers }) => (headers['x-key'] === 'good' ? { body: '192.0.2.7' } : 401));
  const route = (name) => ({ api: { endpoint: api.url('/v1'), headers: { 'X-Key': `\${${name}}` } } });
  const policy = { routes: { unset: route('UNSET'), good: route('GOOD'), bad: route('BAD') } };
  const { routes } = await checkProxies({ env: { GOOD: 'good', BAD: 'bad' }, policy, echo: api.url('/echo') });
  expect(routes).toMatchObject([
    { ok: false, error: expect.stringContaining('UNSET') },
    { ok: true, exits: [{ address: '192.0.2.7' }] },
    { ok: false, exits: [{ authenticated: false }] },
  ]);
  expect(api.hits).toHaveLength(2);
});

test('a pool of thousands is sampled from end to end', async () => {
  const proxy = await startProxy();
  const [{ size, exits }] = (await checkProxies({ env: {}, policy: pool(Array(5000).fill(proxy.url())) })).routes;
  expect([size, exits.length, proxy.asks.length, exits.at(-1).exit]).toEqual([5000, 100, 100, 'pool#4951']);
});

test('an echo that gives no address is named, and its text is not shown', async () => {
  const [proxy, echo] = [await startProxy(), await startOrigin()];
  const options = { env: {}, policy: pool([proxy.url()]) };
  const { routes } = await checkProxies({ ...options, echo: echo.url() });
  expect(routes[0].exits).toMatchObject([{ ok: false, address: null, error: expect.stringMatching(/not an address/) }]);
  await expect(checkProxies({ ...options, echo: 'my-ip' })).rejects.toThrow(/--echo/);
});

test("with no policy, the fleet's is tried", async () => {
  const [{ env }, proxy] = [await freshServices(), await startProxy()];
  const steadfetch = await connect({ env });
  await steadfetch.applyPolicy(pool([proxy.url()])).finally(() => steadfetch.close());
  expect(await checkProxies({ env })).toMatchObject({ ok: true, routes: [{ route: 'pool', size: 1 }] });
});
