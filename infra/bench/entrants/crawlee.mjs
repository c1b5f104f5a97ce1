// crawlee.mjs JOB LIST OUT [CONCURRENCY]. With no concurrency, every setting is Crawlee's default.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const [job, list, out, width] = process.argv.slice(2);
const load = createRequire(path.join(process.env.PEER, 'index.js'));
const { Configuration, HttpCrawler, RequestList } = load('@crawlee/http');
const Crawler = job === 'list' || job === 'article' ? HttpCrawler : load('@crawlee/cheerio').CheerioCrawler;

const urls = fs.readFileSync(list, 'utf8').trimEnd().split('\n');
const output = fs.createWriteStream(out);
const write = (record) => output.write(`${JSON.stringify(record)}\n`);

function articleOf(html) {
  const { document } = load('linkedom').parseHTML(html);
  const title = document.querySelector('title').textContent;
  const found = new (load('@mozilla/readability').Readability)(document).parse();
  return { title, article: new (load('turndown'))().turndown(found?.content ?? '') };
}

async function requestHandler({ request: { url }, response, body, $, enqueueLinks }) {
  if (job === 'article') return write({ url, data: articleOf(body.toString()) });
  if (job === 'extract') {
    const sections = Array.from($('h2'), (element) => $(element).text());
    write({ url, data: { title: $('title').first().text(), heading: $('h1').first().text(), sections } });
    return;
  }
  write({ url, status: response.statusCode, body: body.toString() });
  if (job === 'site') await enqueueLinks();
}

if (width) {
  // Its fastest form: a list in memory and no queue on disk, no sessions, and no slow climb to full width.
  Configuration.set('persistStorage', false);
  const options = {
    requestHandler,
    minConcurrency: Number(width),
    maxConcurrency: Number(width),
    useSessionPool: false,
  };
  if (job === 'site') await new Crawler(options).run(urls);
  else await new Crawler({ ...options, requestList: await RequestList.open(null, urls) }).run();
} else {
  await new Crawler({ requestHandler }).run(urls);
}
output.end();
