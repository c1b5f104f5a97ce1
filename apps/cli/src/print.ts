/** Sites' and users' text may hold control characters, which a terminal would obey. */
const plain = (text: string): string => text.replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');

/** How many lines of live progress stand at the foot of the terminal. */
let liveLines = 0;

export function clearLive(): void {
  if (liveLines > 0) process.stderr.write(`\x1b[${liveLines}A\x1b[J`);
  liveLines = 0;
}

/** Replaces the live progress. */
export function showLive(lines: string[]): void {
  clearLive();
  const width = (process.stderr.columns || 80) - 1;
  process.stderr.write(
    lines.map((line) => `${plain(line.length > width ? `${line.slice(0, width - 1)}…` : line)}\n`).join(''),
  );
  liveLines = lines.length;
}

/** Logs, warnings and progress: stderr. */
export function say(text: string): void {
  clearLive();
  process.stderr.write(`${plain(text)}\n`);
}

export const warn = (text: string): void => say(`warning: ${text}`);

/** What a command reports: one JSON document with `--json`, else text. */
export function report(json: boolean | undefined, document: unknown, text: () => string): void {
  clearLive();
  process.stdout.write(`${json ? JSON.stringify(document) : plain(text())}\n`);
}

/** Aligned columns; those that hold numbers stand to the right. */
export function table(rows: (string | number)[][], indent = ''): string {
  const cells = rows.map((row) =>
    row.map((cell) => (typeof cell === 'number' ? count(cell) : cell.replaceAll('\n', ' '))),
  );
  const widths = cells[0]?.map((_, i) => cells.reduce((most, row) => Math.max(most, row[i]?.length ?? 0), 0)) ?? [];
  const numeric = widths.map((_, i) => rows.some((row) => typeof row[i] === 'number'));
  const pad = (cell: string, i: number): string =>
    numeric[i] ? cell.padStart(widths[i] ?? 0) : cell.padEnd(widths[i] ?? 0);
  return cells.map((row) => `${indent}${row.map(pad).join('  ')}`.trimEnd()).join('\n');
}

export const count = (value: number): string => value.toLocaleString('en-US');
export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export function duration(seconds: number): string {
  if (seconds < 90) return `${seconds < 10 ? seconds.toFixed(1) : Math.round(seconds)} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${(seconds / 3600).toFixed(1)} h` : `${Math.round(seconds / 86_400)} days`;
}

export const fromNow = (time: string): string => duration(Math.max(0, Date.parse(time) - Date.now()) / 1000);

/** A word that a shell reads back as it is. */
const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** A command to paste, as this program was started: from a checkout or as an installed command. */
export function commandLine(...words: string[]): string {
  const fromCheckout = process.env.npm_lifecycle_event === 'start' && process.env.npm_package_name === 'steadfetch';
  return [fromCheckout ? 'npm start -s --' : 'steadfetch', ...words.map(quoted)].join(' ');
}
