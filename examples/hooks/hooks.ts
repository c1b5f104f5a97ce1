import type { Page } from 'steadfetch';

type Item = { sku: string; stock: string | null };

/** Follows only the products that a listing has in stock, and reads each one's price in cents. */
export function shop(page: Page): { cents: number } | null {
  if (page.depth === 0) {
    const items = page.select<Item>({ each: '[data-sku]', fields: { sku: '@data-sku', stock: '.stock' } });
    for (const { sku, stock } of items)
      if (stock !== 'sold out') page.follow({ url: `/products/${sku}`, meta: { sku } });
    return null;
  }
  const price = page.select('.price');
  if (price === null) throw new Error('the product has no price');
  return { cents: Math.round(Number(price) * 100) };
}
