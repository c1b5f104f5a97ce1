// The sites that the manual's example hosts stand for.
import { startOrigin, startProxy } from '../../packages/testkit/src/index.ts';

const links = (...hrefs) => hrefs.map((href) => `<a href="${href}">${href}</a>`).join('');

function shopPage(products, path) {
  const item = (id) => `<li class="item"><h3><a href="/products/${id}">${products[id][0]}</a></h3>
    <p class="price">${products[id][1]}</p></li>`;
  if (path === '/') return { body: links('/kitchen') };
  if (path === '/kitchen') return { body: `${item('cup')}${item('jug')}<a class="next" href="?page=2">Next</a>` };
  if (path === '/kitchen?page=2') return { body: products.pot ? item('pot') : 'Sold out' };
  const product = products[path.replace('/products/', '')];
  if (product && !product[1]) return { body: '<main>Back soon' };
  return product ? { body: `<main class="product"><h1>${product[0]}</h1><p class="price">${product[1]}</p>` } : 404;
}

/** A product's price stands in for the date of its last change. */
function sitemapOf(products, url) {
  const entry = (path, more = '') => `<url><loc>${url(path)}</loc>${more}</url>`;
  const dated = Object.entries<string[]>(products).flatMap(([id, product]) =>
    product ? [entry(`/products/${id}`, `<lastmod>${2000 + Math.floor(Number(product[1]))}-01-01</lastmod>`)] : [],
  );
  const body = `<urlset>${[...dated, entry('/kitchen'), entry('/kitchen?page=2')].join('')}</urlset>`;
  return { headers: { 'content-type': 'application/xml' }, body };
}

function appPage({ method, path, body, headers }) {
  if (path !== '/login') return headers.cookie === 'user=me' ? 200 : { status: 302, headers: { location: '/login' } };
  if (method === 'POST' && body === 'user=me&password=open-sesame')
    return { status: 303, headers: { location: '/', 'set-cookie': 'user=me' } };
  return { body: '<form method="post"><input name="user"><input name="password" type="password"></form>' };
}

/** `products` may be changed between commands. `hosts` maps each example host to its address on loopback. */
export async function startSites() {
  const products = { cup: ['Cup', '3.00'], jug: ['Jug', '8.50'], pot: ['Pot', '12.00'] };
  const shop = await startOrigin(({ path }) =>
    path === '/sitemap.xml' ? sitemapOf(products, shop.url) : shopPage(products, path),
  );
  const docs = await startOrigin(({ path }) => ({
    body: `<h1>${path}</h1>${links('/install', '/faq', '/manual.pdf', shop.url())}`,
  }));
  const app = await startOrigin(appPage);
  const proxy = await startProxy(({ password }) => (password === 'swordfish' ? undefined : 'bad_credentials'));
  const hosts = {
    'shop.example': shop.host,
    'docs.example': docs.host,
    'app.example': app.host,
    'gate.example': proxy.host,
  };
  return { products, hosts };
}
