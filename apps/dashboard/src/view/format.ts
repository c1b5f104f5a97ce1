export const count = (value: number): string => value.toLocaleString('en-US');
export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
export const percent = (rate: number): string => `${Number((rate * 100).toFixed(1))}%`;
export const figure = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
export const price = (value: number): string =>
  value < 1 ? figure(value) : value.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
export const clipped = (text: string, most = 200): string => (text.length > most ? `${text.slice(0, most)}…` : text);

export function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${figure(bytes / 1000 ** power)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export function duration(seconds: number): string {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 90) return `${Number(seconds.toFixed(seconds < 10 ? 1 : 0))} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${(seconds / 3600).toFixed(1)} h` : `${Math.round(seconds / 86_400)} days`;
}

export const utc = (time: string | number | Date): string =>
  `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC`;

/** For a time that is expected. Once it has passed, what was expected is due, and did not happen that long ago. */
export const upcoming = (time: string): string =>
  Date.parse(time) > Date.now() + 500 ? relative(time) : 'any moment now';

export function relative(time: string | number | Date): string {
  const seconds = Math.round((new Date(time).getTime() - Date.now()) / 1000);
  if (seconds === 0) return 'now';
  return seconds > 0 ? `in ${duration(seconds)}` : `${duration(-seconds)} ago`;
}
