import os from 'node:os';

export const figure = (value: number | undefined, digits = 0): string =>
  value === undefined || !Number.isFinite(value)
    ? ''
    : value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });

/** In Markdown, under its title and the machine that it was measured on. */
export function printTable(title: string, rows: Record<string, string>[]): void {
  const names = [...new Set(rows.flatMap(Object.keys))].filter((name) => rows.some((row) => row[name]));
  const widths = names.map((name) => Math.max(3, name.length, ...rows.map((row) => row[name]?.length ?? 0)));
  const line = (cell: (name: string, width: number) => string): string =>
    `| ${widths.map((width, i) => cell(names[i] ?? '', width)[i ? 'padStart' : 'padEnd'](width)).join(' | ')} |`;
  const machine = `${os.availableParallelism()} cores (${os.cpus()[0]?.model}), Node ${process.versions.node}`;
  const rule = line((name, width) => (name === names[0] ? '-'.repeat(width) : `${'-'.repeat(width - 1)}:`));
  const body = rows.map((row) => line((name) => row[name] ?? ''));
  console.log(['', title, machine, '', line((name) => name), rule, ...body, ''].join('\n'));
}
