// The least that fetching into Postgres can cost: no queue, no limits, no retries. floor.mjs LIST CONCURRENCY
import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import pg from 'pg';
import { Agent, request } from 'undici';

const WRITERS = 2;
const LARGEST_GROUP = 200;

const urls = fs.readFileSync(process.argv[2], 'utf8').trimEnd().split('\n').values();
const dispatcher = new Agent();
const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: WRITERS });

const waiting = [];
const writers = new Set();

async function write() {
  while (waiting.length > 0) {
    const group = waiting.splice(0, LARGEST_GROUP);
    const rows = group.map((_, i) => `($${3 * i + 1}, $${3 * i + 2}, $${3 * i + 3}, now())`);
    await pool.query(
      `insert into pages values ${rows} on conflict (url) do update
      set status = excluded.status, html = excluded.html, fetched_at = excluded.fetched_at`,
      group.flat(),
    );
  }
}

async function fetchAll() {
  for (const url of urls) {
    const { statusCode, body } = await request(url, { dispatcher, headers: { 'accept-encoding': 'gzip' } });
    // A Buffer goes to Postgres as it is, with no decoding on the way.
    waiting.push([url, statusCode, gunzipSync(await body.bytes())]);
    if (writers.size < WRITERS && waiting.length >= LARGEST_GROUP / 4) {
      const writer = write().finally(() => writers.delete(writer));
      writers.add(writer);
    }
    while (waiting.length >= LARGEST_GROUP * WRITERS) await new Promise((resolve) => setTimeout(resolve, 1));
  }
}

await Promise.all(Array.from({ length: Number(process.argv[3]) }, fetchAll));
await Promise.all([...writers, write()]);
await Promise.all([pool.end(), dispatcher.close()]);
