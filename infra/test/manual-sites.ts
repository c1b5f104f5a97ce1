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
  return product ? { body: `<main class="product"><h1>${product[0]}</h1><p class="price">${product[1]}</p>` } : 404;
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
  const shop = await startOrigin(({ path }) => shopPage(products, path));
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
