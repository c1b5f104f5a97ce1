// Another service, which knows only BullMQ: it adds URLs, and prints each result as the fleet delivers it.
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';

const site = process.argv[2];
if (!site || !process.env.REDIS_URL) throw new Error('usage: REDIS_URL=… service.ts SITE_URL');

const connection = new Redis(process.env.REDIS_URL, { maxRetriesPerRequest: null });
const urls = ['kettle', 'toaster'].map((sku) => ({ url: new URL(`/products/${sku}`, site).href, meta: { sku } }));

const intake = new Queue('steadfetch-intake', { connection });
await intake.add('urls', {
  run_id: `orders-${Date.now()}`,
  urls,
  policy: { defaults: { extract: { price: '.price' }, store: 'data' }, deliver: { queue: 'shop-results' } },
});

// Delivery is at least once, so results are counted by their key.
const seen = new Set<string>();
const results = new Worker(
  'shop-results',
  async ({ data: result }): Promise<void> => {
    if (!seen.has(result.idem_key)) console.log(result.meta.sku, result.state, result.data?.price);
    seen.add(result.idem_key);
  },
  { connection, removeOnComplete: { count: 1000 } },
);
await new Promise<void>((resolve) => results.on('completed', () => seen.size >= urls.length && resolve()));

await Promise.all([results.close(), intake.close()]);
connection.disconnect();
