import { type Command, InvalidArgumentError, Option } from 'commander';

function numberFrom(least: number, most: number, whole: boolean): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? Number.NaN : Number(text.replace(/%$/, ''));
    if (value >= least && value <= most && (!whole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${whole ? 'whole ' : ''}number from ${least} to ${most}.`);
  };
}

export const wholeNumber = (least: number, most = 2_000_000_000): ((text: string) => number) =>
  numberFrom(least, most, true);

export const percentage = numberFrom(0, 100, false);

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

/** An age such as `30d`, in seconds. */
export function age(text: string): number {
  const [, amount, unit = ''] =
    /^(\d{1,6}(?:\.\d+)?) ?(s|m|h|d|w)(?:ec|econds?|in|inutes?|ours?|ays?|eeks?)?$/i.exec(text.trim()) ?? [];
  const seconds = Number(amount) * (UNIT_SECONDS[unit.toLowerCase()] ?? Number.NaN);
  if (Number.isNaN(seconds)) throw new InvalidArgumentError('Give a number and a unit (s, m, h, d or w), such as 30d.');
  return seconds;
}

export const jsonOption = (): Option => new Option('--json', 'print one JSON document');

export const hooksOption = (): Option =>
  new Option('--hooks <file>', 'a .js, .mjs or .ts module whose exports are the hooks that policies name');

export const concurrencyOption = (): Option =>
  new Option(
    '--concurrency <n>',
    'the most URLs that this process works on at once, over all hosts (default: 2048)',
  ).argParser(wholeNumber(1, 10_000));

export const stallOption = (): Option =>
  new Option(
    '--stall-timeout <seconds>',
    'with --wait, exit 3 after this long with no live worker (default: 300)',
  ).argParser(numberFrom(0, 1e9, false));

export const withListOptions = (command: Command): Command =>
  command
    .option('--url-column <name>', 'the name or number of the column that holds the URLs (default: detected)')
    .option(
      '--encoding <name>',
      "the input file's encoding, such as windows-1252 (default: UTF-8, or what its BOM says)",
    );

export const example = (command: Command, ...lines: string[]): Command =>
  command.addHelpText(
    'after',
    `\nExample${lines.length > 1 ? 's' : ''}:\n${lines.map((line) => `  steadfetch ${line}`).join('\n')}`,
  );
