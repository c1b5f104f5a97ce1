import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, quick, start } from '../../sdk/test/harness.ts';
import { endings, everythingKept, moved, times, variable } from '../../sdk/test/outcomes.ts';

const ENV = { KEY: 'hush-key-0123456789', TOKEN: 'hush-token-0123456789', REFRESH: 'hush-refresh-0' };
const links = (...urls) => ({ body: urls.map((url) => `<a href="${url}">Link</a>`).join('') });
const sitemap = (root, tag, urls) => ({
  body: `<${root}>${urls.map((url) => `<${tag}><loc>${url}</loc></${tag}>`).join('')}</${root}>`,
});
const credentials = {
  headers: { Authorization: variable('TOKEN') },
  query: { key: variable('KEY') },
  auth: { hook: 'signIn' },
};
const hooks = { signIn: () => ({ 'x-ticket': 'hush-ticket' }) };
/** Each path that a site was asked for, with how many of the three credentials came. */
const carried = ({ robotsHits, hits }) =>
  Object.fromEntries(
    [...robotsHits, ...hits].map(({ path, headers }) => [
      path.split('?')[0],
      JSON.stringify([path, headers]).split('hush').length - 1,
    ]),
  );

test('query goes with each request, and is kept nowhere though the site repeats it', async () => {
  const harness = await start(ENV);
  const other = await startOrigin(undefined, { ip: '127.0.0.2' });
  const api = await startOrigin(({ path: sent }) => {
    const { pathname, search, searchParams } = new URL(sent, 'http://api');
    if (searchParams.getAll('key').join() !== ENV.KEY) return 401;
    const pages = {
      '/': {
        ...links(...['/moved', '/away', '/closed', '/tenant'].map((path) => path + search)),
        headers: { link: `</next${search}>; rel=next` },
      },
      '/moved': moved(`/there${search}&p=2`),
      '/away': moved(other.url(`/${search}`)),
      '/tenant': moved(`/${ENV.KEY}/home`),
      '/closed': { status: 403, body: `no access for ${sent}` },
    };
    return pages[pathname];
  });
  const run = await harness.steadfetch.fetch([api.url()], {
    policy: quick({ query: credentials.query }),
    follow: 'links',
  });

  const results = await collect(run.results());
  expect(results.filter(({ state }) => state !== 'ok')).toMatchObject([{ url: api.url('/closed'), http_status: 403 }]);
  expect(results.map(({ final_url }) => final_url)).toEqual(
    expect.arrayContaining([api.url('/there?p=2'), api.url('/next'), other.url()]),
  );
  expect(carried(api)).toMatchObject({ [`/${ENV.KEY}/home`]: 2 });
  expect(carried(other)).toEqual({ '/robots.txt': 0, '/': 0 });
  expect(JSON.stringify(results) + (await everythingKept(harness))).not.toContain('hush');
});

test("the credentials in defaults reach an input's www. by a link and by a redirect, and no other subdomain", async () => {
  const { steadfetch } = await start(ENV);
  const at = (name, path) => site.url(path).replace(site.ip, `${name}shop.localhost`);
  const site = await startOrigin(
    ({ path }) => {
      if (path.startsWith('/moved')) return moved(at('www.', '/redirected'));
      return links(at('www.', '/linked'), at('blog.', '/other'), at('', '/moved'));
    },
    { ip: '127.0.0.1' },
  );
  const policy = quick({ ...credentials, robots: 'ignore' }, { allow_private: true });
  await steadfetch.fetch([at('', '/')], { policy, hooks, follow: 'links', scope: 'any' });

  expect(carried(site)).toEqual({ '/': 3, '/linked': 3, '/moved': 3, '/redirected': 3, '/other': 0 });
});

test("a target's credentials go over plain HTTP only for an input that was, whatever leads there", async () => {
  const { steadfetch } = await start(ENV);
  const plain = await startOrigin(({ path }) => {
    if (path === '/listed') return links('/deeper');
    return path === '/child.xml' ? sitemap('urlset', 'url', [plain.url('/listed')]) : 200;
  });
  const pages = {
    '/': links(plain.url('/linked'), '/down'),
    '/down': moved(plain.url('/redirected')),
    '/map.xml': sitemap('sitemapindex', 'sitemap', [plain.url('/child.xml')]),
  };
  const secure = await startOrigin(({ path }) => pages[path.split('?')[0]], { tls: true });
  const policy = quick({ tls: { verify: false } }, { targets: { '127.0.0.1': credentials } });
  await steadfetch.fetch([secure.url(), `sitemap:${secure.url('/map.xml')}`], {
    policy,
    hooks,
    follow: 'links',
    scope: 'any',
  });
  await steadfetch.fetch([secure.url('/?checked')], { policy, hooks, checkLinks: true });
  const bare = ['/robots.txt', '/linked', '/redirected', '/child.xml', '/listed', '/deeper'];
  expect(carried(plain)).toEqual(Object.fromEntries(bare.map((path) => [path, 0])));
  expect(carried(secure)).toEqual({ '/robots.txt': 2, '/': 3, '/down': 3, '/map.xml': 3 });

  await steadfetch.fetch([plain.url('/input')], { policy, hooks });
  expect(carried(plain)).toMatchObject({ '/input': 3 });
});

test('the credentials in defaults do not go to another host that a sitemap lists', async () => {
  const { steadfetch } = await start(ENV);
  const other = await startOrigin(undefined, { ip: '127.0.0.2' });
  const site = await startOrigin(({ path }) =>
    path.startsWith('/map') ? sitemap('urlset', 'url', [site.url('/own'), other.url('/foreign')]) : 200,
  );
  await steadfetch.fetch([`sitemap:${site.url('/map')}`], { policy: quick(credentials), hooks });

  expect([carried(site), carried(other)]).toEqual([
    { '/robots.txt': 2, '/map': 3, '/own': 3 },
    { '/robots.txt': 0, '/foreign': 0 },
  ]);
});

test("evidence and the log hide a parameter of the input's own that is named like a credential", async () => {
  const { steadfetch, logs } = await start();
  const site = await startOrigin(({ path }) =>
    path.startsWith('/a')
      ? moved('/b?token=hush-2')
      : { status: 403, body: path, headers: { 'content-location': path } },
  );
  const run = await steadfetch.fetch([site.url('/a?page=7&api_key=hush-1')], { policy: quick() });

  const shown = JSON.stringify([await collect(run.evidence()), logs]);
  expect(shown).toContain('page=7&api_key=[redacted]');
  expect(shown).not.toContain('hush');
});

test('the hosts of one process share a refresh token as it rotates, and a spent one blocks the run with the cause', async () => {
  const harness = await start({ ...ENV, SPENT: 'hush-spent' });
  let issued = 0;
  const id = await startOrigin(({ body }) => {
    if (body !== `grant_type=refresh_token&client_id=me&refresh_token=hush-refresh-${issued}`)
      return { status: 400, body: '{"error":"invalid_grant"}' };
    return {
      body: JSON.stringify({ access_token: `hush-access-${++issued}`, refresh_token: `hush-refresh-${issued}` }),
    };
  });
  const apis = await Promise.all(times(2, null).map(() => startOrigin(({ nth }) => (nth === 1 ? 401 : 200))));
  const fetch = (name) =>
    harness.steadfetch.fetch(
      apis.map((api) => api.url()),
      {
        policy: quick({
          auth: { oauth2: { token_url: id.url('/token'), client_id: 'me', refresh_token: variable(name) } },
        }),
      },
    );

  expect([await endings(await fetch('REFRESH')), issued, id.hits.length]).toEqual([['ok', 'ok'], 4, 4]);
  expect((await (await fetch('SPENT')).status()).blocked_reason).toMatch(/invalid_grant.*another process/);
  expect(await everythingKept(harness)).not.toContain('hush');
});
