// spider-rs.mjs site LIST OUT. It has no setting for concurrency, and takes as many connections as it likes.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const { Website } = createRequire(path.join(process.env.PEER, 'index.js'))('@spider-rs/spider-rs');

const [, list, out] = process.argv.slice(2);
const website = new Website(fs.readFileSync(list, 'utf8').trim()).withDepth(0).build();
await website.scrape();
const output = fs.createWriteStream(out);
for (const { url, statusCode, content } of website.getPages())
  output.write(`${JSON.stringify({ url, status: statusCode, body: content })}\n`);
output.end();
