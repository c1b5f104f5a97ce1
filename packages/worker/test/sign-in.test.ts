import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, quick, start } from '../../sdk/test/harness.ts';
import { attemptsOf, endings, everythingKept, moved, times, variable } from '../../sdk/test/outcomes.ts';

const ENV = { SECRET: 'hush secret&=\n', PASSWORD: 'hush password' };
const json = (value, status = 200) => ({
  status,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
});
const fieldsOf = ({ body }) => Object.fromEntries(new URLSearchParams(body));
const oauth2 = (id, more = {}) => ({
  oauth2: { token_url: id.url('/token'), client_id: 'me', client_secret: variable('SECRET'), ...more },
});

test('a token is renewed once for all who met its end, goes to no other origin, and is kept nowhere', async () => {
  const harness = await start(ENV);
  let [token, served] = [null, 0];
  const id = await startOrigin((hit) => {
    if (hit.nth === 2) return 503;
    token = `hush-long-token-${hit.nth}`;
    return json({ access_token: token, expires_in: '3600' });
  });
  const other = await startOrigin();
  const api = await startOrigin(({ path, headers }) => {
    if (headers.authorization !== `Bearer ${token}`) return 401;
    if (++served % 25 === 0) token = null;
    if (path === '/echo') return { status: 403, body: `not for ${headers.authorization.slice(7)}` };
    return path === '/away' ? moved(other.url(`/?t=${headers.authorization.slice(7)}`)) : { delayMs: 10 };
  });
  const posts = api.urls(10, '/post/').map((url) => ({ url, method: 'POST', body: 'a' }));
  const input = [api.url('/echo'), api.url('/away'), ...api.urls(18), ...posts, ...api.urls(30, '/more/')];
  const run = await harness.steadfetch.fetch(input, {
    policy: quick({ auth: oauth2(id, { scope: 'read' }), max_attempts: 1 }),
  });

  expect(await endings(run)).toEqual(['http_status', ...times(59, 'ok')]);
  expect(await attemptsOf(run)).toEqual(times(60, 1));
  const asked = { grant_type: 'client_credentials', client_id: 'me', client_secret: 'hush secret&=', scope: 'read' };
  expect(id.hits.map(fieldsOf)).toEqual(times(4, asked));
  expect(other.hits.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  // The other site's page repeats its own address, and a page is stored as it came.
  await harness.sql('update steadfetch.bodies set text = null');
  expect(await everythingKept(harness)).not.toContain('hush');
});

test('a token is renewed before it expires, over the route, and a URL that fresh credentials do not open fails', async () => {
  const { steadfetch } = await start({ SECRET: 'plain' });
  const proxy = await startProxy(undefined, { ip: '127.0.0.3' });
  const id = await startOrigin(({ nth }) => json({ access_token: `t${nth}`, expires_in: nth === 1 ? 0.001 : 3600 }));
  const api = await startOrigin(({ path }) => (path === '/closed' ? 401 : 200));
  const policy = quick(
    { auth: oauth2(id, { client_auth: 'basic' }), route: 'pool', max_concurrency: 1 },
    { routes: { pool: { proxies: [proxy.url()] } } },
  );
  const records = [...api.urls(2), api.url('/closed')].map((url) => ({ url, session: 's' }));
  const run = await steadfetch.fetch(records, { policy });

  expect(await endings(run)).toEqual(['ok', 'ok', 'http_status']);
  expect(api.hits.map(({ headers }) => headers.authorization.slice(7))).toEqual(['t1', 't2', 't2', 't3']);
  expect(id.hits.map(({ from, headers }) => [from, headers.authorization])).toEqual(
    times(3, [proxy.ip, `Basic ${btoa('me:plain')}`]),
  );
});

test('a server that asks for a Basic header gets the secret in one, once', async () => {
  const { steadfetch } = await start({ SECRET: 'plain' });
  const challenge = { status: 401, headers: { 'www-authenticate': 'Basic realm="id"' } };
  const id = await startOrigin(({ headers }) =>
    headers.authorization === `Basic ${btoa('me:plain')}` ? json({ access_token: 't' }) : challenge,
  );
  const api = await startOrigin();
  const fetch = (more) => steadfetch.fetch(api.urls(2), { policy: quick({ auth: oauth2(id, more) }) });

  expect([await endings(await fetch({})), id.hits.length]).toEqual([['ok', 'ok'], 2]);
  expect([(await (await fetch({ client_id: 'other' })).status()).state, id.hits.length]).toEqual(['blocked', 4]);
  expect([(await (await fetch({ client_auth: 'body' })).status()).state, id.hits.length]).toEqual(['blocked', 5]);
});

const FORM = `<form action=/search><input name=q></form>
  <form method=post action=/session><input type=hidden name=csrf value=t1><input name=user value=guest>
  <input type=password name=password><input type=checkbox name=spam><button name=do value=in>In</button></form>`;

test("a login form's cookies serve requests in parallel, are renewed, and a wrong password blocks after one try", async () => {
  const harness = await start(ENV);
  let [session, served] = [null, 0];
  const app = await startOrigin((hit) => {
    if (hit.path.startsWith('/login')) return { headers: { 'set-cookie': 'csrf=t1; Path=/' }, body: FORM };
    if (hit.path === '/session') {
      if (fieldsOf(hit).password !== 'hush password' || hit.headers.cookie !== 'csrf=t1')
        return { body: FORM.replace('<button', '<input name=captcha>$&') };
      session = `sid=hush-long-cookie-${hit.nth}`;
      return moved('/home', 303, { 'set-cookie': `${session}; Path=/` });
    }
    if (!session || !hit.headers.cookie?.includes(session) || hit.path === '/admin')
      return moved(`/login?next=${hit.path}`);
    if (hit.path === '/leave') return moved('/login', 303);
    if (hit.path === '/link') return moved(`/there;${session}`);
    if (++served === 15) session = null;
    return { delayMs: 30, body: 'private', headers: session ? { 'set-cookie': `${session}; Path=/` } : {} };
  });
  const policy = quick({
    auth: { form: { url: app.url('/login'), fields: { user: 'me', password: variable('PASSWORD') } } },
  });
  const run = await harness.steadfetch.fetch(app.urls(24), { policy });

  expect(await endings(run)).toEqual(times(24, 'ok'));
  expect(app.peak).toBeGreaterThan(1);
  expect(app.hitsOf('/session').map(fieldsOf)).toEqual(
    times(2, { csrf: 't1', user: 'me', password: 'hush password', do: 'in' }),
  );

  const odd = await harness.steadfetch.fetch([app.url('/link'), { url: app.url('/leave'), method: 'POST' }], {
    policy,
  });
  expect([await endings(odd), app.hitsOf('/leave').length]).toEqual([['ok', 'unsafe_to_retry'], 1]);
  const closed = await harness.steadfetch.fetch([app.url('/admin')], { policy });
  expect(await collect(closed.results())).toMatchObject([
    { reason: 'invalid_content', attempts: 1, error: expect.stringContaining('login form') },
  ]);
  expect(await everythingKept(harness)).not.toContain('hush');

  const before = app.hitsOf('/session').length;
  const wrong = await (await harness.another({ PASSWORD: 'wrong' })).fetch(app.urls(24), { policy });
  expect(await wrong.status()).toMatchObject({
    state: 'blocked',
    pending: 24,
    requests: 0,
    blocked_reason: expect.stringContaining('again'),
  });
  expect(app.hitsOf('/session')).toHaveLength(before + 1);
});

test('a hook gives the headers; a sign-in that cannot work blocks its run and says why', async () => {
  const { steadfetch } = await start(ENV);
  const hidden = await startOrigin(undefined, { ip: '127.0.0.2' });
  const site = await startOrigin(({ path }) => {
    if (path === '/token') return json({ error: 'invalid_client', error_description: 'hush' }, 401);
    return path === '/login' ? { body: FORM.replace('/session', hidden.url('/session')) } : 200;
  });
  const hooks = { signIn: async ({ host }) => ({ 'X-Ticket': host }), broken: () => 'text' };
  const fetch = (auth) =>
    steadfetch.fetch([site.url()], { hooks, policy: quick({ auth }, { allow_private: ['127.0.0.1/32'] }) });
  const blockedBy = async (auth) => (await (await fetch(auth)).status()).blocked_reason;

  expect(await endings(await fetch({ hook: 'signIn' }))).toEqual(['ok']);
  expect(site.hits.map(({ headers }) => headers['x-ticket'])).toEqual([site.host]);
  expect(await blockedBy({ hook: 'absent' })).toMatch(/lacks the hook absent/);
  expect(await blockedBy({ hook: 'broken' })).toMatch(/must return the headers/);
  expect(await blockedBy(oauth2(site))).toMatch(/401 Unauthorized \(invalid_client\); check client_id/);
  expect(await blockedBy(oauth2(hidden))).toMatch(/private address/);
  expect(await blockedBy({ form: { url: site.url('/login'), fields: { user: 'me' } } })).toMatch(/another origin/);
  expect([site.hitsOf('/').length, hidden.wire().connections]).toEqual([1, 0]);
});

test('a login page behind a redirect is reached where a rate makes each request wait', async () => {
  const { steadfetch } = await start(ENV);
  const pages = {
    '/login': moved('/login/'),
    '/login/': { body: FORM },
    '/session': { headers: { 'set-cookie': 'sid=1' } },
  };
  const app = await startOrigin(({ path }) => pages[path]);
  const auth = { form: { url: app.url('/login'), fields: { password: variable('PASSWORD') } } };
  await steadfetch.fetch([app.url('/page')], { policy: quick({ auth, max_rate: 2.5, robots: 'ignore' }) });

  expect(app.hits.map(({ path }) => path)).toEqual(['/login', '/login/', '/session', '/page']);
});

const html = (body, headers = {}) => ({ headers: { 'content-type': 'text/html', ...headers }, body });
const loginAt = (url) => ({ form: { url, fields: { user: 'me', password: variable('PASSWORD') } } });

test("the login form in a page's place brings a new sign-in, and extract keeps the verdict on a page that always has it", async () => {
  const { steadfetch } = await start(ENV);
  let session = 0;
  const app = await startOrigin(({ path, nth, headers }) => {
    if (path === '/session') return moved('/home', 303, { 'set-cookie': `sid=${++session}` });
    if (nth === 1 && path === '/expires') return html(FORM);
    if (nth === 1 && path === '/detour') return moved('/door');
    if (['/login', '/door', '/admin'].includes(path) || headers.cookie !== `sid=${session}`) return html(FORM);
    const others = { '/box': `<header>${FORM}</header>`, '/users': FORM.replace('/session', '/users') };
    return html(`${others[path] ?? ''}<h1>${path}</h1>`);
  });
  const paths = ['/expires', '/detour', '/box', '/users', '/login', '/admin'];
  const policy = quick({ auth: loginAt(app.url('/login')), extract: { name: 'h1' } });
  const run = await steadfetch.fetch(
    paths.map((path) => ({ url: app.url(path), session: 's' })),
    { policy },
  );

  const expected = [
    ...paths.slice(0, 4).map((name) => ({ state: 'ok', attempts: 1, final_url: app.url(name), data: { name } })),
    { state: 'ok' },
    { reason: 'invalid_content', error: expect.stringContaining('login form'), body: FORM },
  ];
  expect(await collect(run.results())).toMatchObject(expected);
  expect(app.hitsOf('/session').map(({ headers }) => headers['sec-fetch-site'])).toEqual(times(4, 'same-origin'));
  await run.extract();
  expect(await collect(run.results())).toMatchObject(expected);
});

test.each([
  ['/index.php?route=login', '/index.php?route=account'],
  ['/', '/'],
])('a login page at %s is known by its form, though members get a page at %s', async (login, home) => {
  const { steadfetch } = await start(ENV);
  const app = await startOrigin(({ path, method, headers }) => {
    if (method === 'POST') return moved(home, 303, { 'set-cookie': 'sid=1' });
    if (!headers.cookie) return html(FORM.replace('/session', login));
    return path === '/old' ? moved(home) : html('<form method=post><input name=user><input name=password></form>');
  });
  const run = await steadfetch.fetch([app.url('/old')], { policy: quick({ auth: loginAt(app.url(login)) }) });

  expect([await endings(run), app.hits.filter(({ method }) => method === 'POST').length]).toEqual([['ok'], 1]);
});

test('a sign-in needs a cookie, which may have come with the form', async () => {
  const { steadfetch } = await start(ENV);
  const pages = { '/bare': html(FORM), '/login': html(FORM, { 'set-cookie': 'sid=1; Path=/app' }) };
  const app = await startOrigin(({ path }) => pages[path]);
  const fetch = (login) => steadfetch.fetch([app.url('/app/a')], { policy: quick({ auth: loginAt(app.url(login)) }) });

  expect((await (await fetch('/bare')).status()).blocked_reason).toMatch(/no cookie/);
  expect(await endings(await fetch('/login'))).toEqual(['ok']);
});

test('each URL of a crawl that ends at a sign-in page fails, as does a garbled value until extract has its charset', async () => {
  const { steadfetch } = await start();
  const pages = { '/login': html(FORM), '/cafe': html(Buffer.from('<h1>Café</h1>', 'latin1')) };
  const site = await startOrigin(({ path }) => pages[path] ?? moved('/login'));
  const rules = { extract: { name: 'h1' } };
  const run = await steadfetch.fetch(
    ['/login', '/a', '/b', '/cafe'].map((path) => site.url(path)),
    { policy: quick(rules), follow: 'links' },
  );

  expect(await endings(run)).toEqual(['ok', ...times(3, 'invalid_content')]);
  await run.extract({ policy: quick({ ...rules, charset: 'windows-1252' }) });
  expect(await endings(run)).toEqual(['ok', 'invalid_content', 'invalid_content', 'ok']);
});
