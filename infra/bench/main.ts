import { Command, InvalidArgumentError, Option } from 'commander';
import { crawl } from './crawl.ts';
import { dashboard } from './dashboard.ts';
import { GOODPUT_ENTRANTS, goodput } from './goodput.ts';
import { interfaces } from './interfaces.ts';
import { names } from './names.ts';
import { nights } from './nights.ts';
import { onePage } from './one-page.ts';
import { SHAPES, scale } from './scale.ts';
import { extract, site, speed, VARIANTS } from './speed.ts';
import { upgrade } from './upgrade.ts';

function upTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

function oneOf(names: readonly string[], name = ''): string {
  if (names.includes(name)) return name;
  throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
}

const someOf = (flag: string, what: string, names: readonly string[]): Option =>
  new Option(`${flag} <a,b>`, what)
    .default(names)
    .argParser((text) => text.split(',').map((name) => oneOf(names, name)));

function pins(text: string): Record<string, number> {
  const pairs = text.split(',').map((pin) => pin.split('='));
  return Object.fromEntries(
    pairs.map(([name, width = '']) => [oneOf(['steadfetch', 'floor', 'crawlee', 'scrapy'], name), upTo(10_000)(width)]),
  );
}

const nodeFlags = (): Option =>
  new Option('--node-flag <flag>', "for steadfetch's node, such as --node-flag=--cpu-prof; may be repeated").argParser(
    (flag: string, earlier: string[] = []) => [...earlier, flag],
  );

const program = new Command('npm run bench --').description(
  'Benchmarks, for Linux. All traffic goes to loopback servers that they start.',
);

const raceCommand = (name: string, what: string, entrants: string[]): Command =>
  program
    .command(name)
    .description(`${what}; needs nginx, and micromamba for Scrapy`)
    .option('--rounds <n>', 'how often each entrant runs; its median lap counts', upTo(15), 3)
    .option('--docs <folder>', "a folder of .html or .html.gz pages (default: Rust's documentation)")
    .addOption(someOf('--entrants', 'who runs', ['steadfetch', ...entrants]))
    .option('--pin <entrant=n,...>', 'concurrencies to use without calibration', pins)
    .addOption(nodeFlags());

raceCommand('speed', 'real pages a second, against Crawlee, Scrapy and a bare loop', ['floor', 'crawlee', 'scrapy'])
  .addOption(
    new Option('--variant <name>', '200 fast hosts, one fast host, or 1,000 hosts that take 500 ms')
      .choices(Object.keys(VARIANTS))
      .default('many'),
  )
  .option('--pages <n>', 'how many URLs', upTo(200_000), 20_000)
  .option('--hosts <n>', "in place of the variant's number", upTo(5000))
  .option('--policy <file>', 'a policy for steadfetch, in place of its defaults')
  .action(speed);

raceCommand('extract', 'three CSS fields from each page, over HTTPS, against Crawlee and Scrapy', ['crawlee', 'scrapy'])
  .option('--pages <n>', 'how many URLs', upTo(200_000), 6000)
  .option('--typed', 'steadfetch reads the fields as a date, a match and numbers')
  .action((options) => extract('extract', options));

raceCommand('article', "each page's article as Markdown, against Crawlee with Readability and Turndown", ['crawlee'])
  .option('--pages <n>', 'how many URLs', upTo(200_000), 3000)
  .action((options) => extract('article', options));

raceCommand('site', "a crawl of the manual of Rust's std, against spider-rs, Crawlee and Scrapy", [
  'spider',
  'crawlee',
  'scrapy',
]).action(site);

program
  .command('interfaces')
  .description('one job through the commands, the library, the HTTP API and a fleet; needs nginx')
  .option('--pages <n,n>', 'the sizes', (text) => text.split(',').map(upTo(100_000)), [200, 20_000])
  .option('--docs <folder>', "a folder of .html or .html.gz pages (default: Rust's documentation)")
  .action(interfaces);

program
  .command('scale')
  .description('time and memory as a run grows; needs nginx, unshare and ip')
  .option('--urls <n,n>', 'the sizes', (text) => text.split(',').map(upTo(10_000_000)), [100_000, 1_000_000])
  .addOption(someOf('--shapes', '20 hosts, or as many hosts as URLs', SHAPES))
  .option('--span <seconds>', 'how long the worker fetches', upTo(600), 20)
  .addOption(nodeFlags())
  .action(scale);

program
  .command('crawl')
  .description('rate and memory as a crawl grows, and of `links`')
  .option('--pages <n,n>', 'the sizes', (text) => text.split(',').map(upTo(10_000_000)), [100_000, 1_000_000])
  .option('--link-pages <n,n>', 'the sizes for `links`', (text) => text.split(',').map(upTo(100_000)), [5000, 25_000])
  .addOption(nodeFlags())
  .action(crawl);

program
  .command('goodput')
  .description('pages won and requests wasted on hosts that misbehave; needs micromamba for Scrapy')
  .addOption(someOf('--entrants', 'who runs', GOODPUT_ENTRANTS))
  .option('--seconds <n>', 'when an entrant is stopped', upTo(900), 60)
  .option('--percent <n>', "scales each host's number of pages", upTo(1000), 100)
  .action(goodput);

program
  .command('names')
  .description('a page from each of many HTTPS hosts, by name behind a slow resolver and by address; needs openssl')
  .option('--hosts <n>', 'how many hosts; 2% of their names are never answered', upTo(15_000), 10_000)
  .addOption(nodeFlags())
  .action(names);

program
  .command('dashboard')
  .description("how long each of the dashboard's pages and the report take on a large run, which SQL fills in")
  .option('--urls <n>', 'the size of the run', upTo(10_000_000), 1_000_000)
  .option('--hosts <n>', 'how many hosts they are on', upTo(10_000_000), 1000)
  .action(dashboard);

program
  .command('one-page')
  .description('how long a caller waits for one page: on an idle fleet, and beside a large list that has just begun')
  .option('--hosts <n>', "the list's hosts, with 100 URLs each", upTo(5000), 1000)
  .option('--calls <n>', 'how many calls in each state', upTo(1000), 40)
  .action(onePage);

program
  .command('nights')
  .description('what a nightly job costs when 2% of its pages change, with Postgres 10 ms away')
  .option('--pages <n>', 'the size of the site', upTo(1_000_000), 100_000)
  .option('--nights <n>', 'how long the series is', upTo(365), 60)
  .option('--hosts <n>', 'how many hosts the list has that is fetched with and without --since', upTo(5000), 1000)
  .action(nights);

program
  .command('upgrade')
  .description('the time and the disk that it takes to convert a database of release 0.2.0, which SQL fills in')
  .option('--pages <n>', 'how many stored pages', upTo(10_000_000), 1_000_000)
  .option('--kilobytes <n>', 'the size of each', upTo(1000), 8)
  .action(upgrade);

await program.parseAsync(process.argv.slice(3), { from: 'user' }).catch((error) => {
  console.error(error.message);
  process.exit(1);
});
