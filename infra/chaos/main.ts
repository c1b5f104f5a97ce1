import { Command, InvalidArgumentError } from 'commander';
import { copyBuild } from '../bench/product.ts';
import { trial } from './trial.ts';

function seedsOf(text: string, earlier: number[] = []): number[] {
  const [, first, last = first] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(text) ?? [];
  const length = Number(last) - Number(first) + 1;
  if (!(length >= 1 && length <= 10_000))
    throw new InvalidArgumentError('Give a seed, or a range of up to 10,000 such as 1-50.');
  return [...earlier, ...Array.from({ length }, (_, i) => Number(first) + i)];
}

function parallelism(text: string): number {
  if (!/^[1-9]\d?$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 99.');
  return Number(text);
}

await new Command('npm run chaos --')
  .description('Runs a fleet through seeded faults, and checks its guarantees at the sites and in SQL.')
  .argument('<seeds...>', 'such as 7, or 1-50', seedsOf)
  .option('--parallel <n>', 'how many seeds run at once', parallelism, 3)
  .option('--verbose', 'print the schedule and logs of seeds that pass too')
  .action(async (seeds: number[], { parallel, verbose }: { parallel: number; verbose?: boolean }) => {
    const { cli } = copyBuild();
    // Each trial that is under way has a listener that ends its processes.
    process.setMaxListeners(parallel + 10);
    const waiting = seeds.values();
    const failed: number[] = [];
    const work = async (): Promise<void> => {
      for (const seed of waiting) {
        const { problems, summary, report } = await trial(seed, cli);
        if (problems.length > 0) failed.push(seed);
        console.log(problems.length > 0 || verbose ? `${report}\n` : summary);
      }
    };
    await Promise.all(Array.from({ length: parallel }, work));
    console.log(failed.length > 0 ? `Failed: ${failed.join(' ')}` : `All ${seeds.length} passed.`);
    process.exitCode = Number(failed.length > 0);
  })
  .parseAsync(process.argv.slice(3), { from: 'user' });
