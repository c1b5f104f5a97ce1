// steadfetch as a library. library.mjs INDEX_JS RUN [LIST] fetches the list, or else reads the run's results.
import fs from 'node:fs';

const [index, name, list] = process.argv.slice(2);
const { connect } = await import(index);
const steadfetch = await connect();
if (list) {
  await steadfetch.fetch(fs.readFileSync(list, 'utf8').trimEnd().split('\n'), { run: name });
} else {
  let pages = 0;
  for await (const { body } of (await steadfetch.run(name)).results()) if (body) pages++;
  console.log(`read ${pages} pages`);
}
await steadfetch.close();
