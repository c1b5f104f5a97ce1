// crawlee.mjs LIST OUT [CONCURRENCY]. With no concurrency, every setting is Crawlee's default.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const { Configuration, HttpCrawler, RequestList } = createRequire(path.join(process.env.PEER, 'index.js'))(
  '@crawlee/http',
);

const [list, out, width] = process.argv.slice(2);
const urls = fs.readFileSync(list, 'utf8').trimEnd().split('\n');
const output = fs.createWriteStream(out);

function requestHandler({ request, response, body }) {
  output.write(`${JSON.stringify({ url: request.url, status: response.statusCode, body: body.toString() })}\n`);
}

if (width) {
  // Its fastest form: a list in memory and no queue on disk, no sessions, and no slow climb to full width.
  Configuration.set('persistStorage', false);
  const requestList = await RequestList.open(null, urls);
  const [minConcurrency, maxConcurrency] = [Number(width), Number(width)];
  await new HttpCrawler({ requestList, requestHandler, minConcurrency, maxConcurrency, useSessionPool: false }).run();
} else {
  await new HttpCrawler({ requestHandler }).run(urls);
}
output.end();
