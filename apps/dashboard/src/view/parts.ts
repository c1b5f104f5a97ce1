import type { Answer } from '../recent.ts';
import { count, duration, relative, utc } from './format.ts';
import { type Content, type Html, html } from './html.ts';

type Fields = Record<string, string | number | number[] | null | undefined>;

const given = (fields: Fields): [string, string][] =>
  Object.entries(fields).flatMap(([name, value]) =>
    [value ?? []].flat().map((one): [string, string] => [name, String(one)]),
  );

export function address(path: string, query: Fields = {}): string {
  const search = new URLSearchParams(given(query)).toString();
  return search ? `${path}?${search}` : path;
}

export const runPath = (run: string, rest = '', query: Fields = {}): string =>
  address(`/runs/${encodeURIComponent(run)}${rest}`, query);

export const link = (path: string, label: Content): Html => html`<a href="${path}">${label}</a>`;

/** The path and query of an address that a request gave, so that it cannot lead to another site. */
export function localPath(given: string): string {
  const { pathname = '/', search = '' } = URL.parse(given, 'http://localhost/') ?? {};
  return pathname.replace(/^[/\\]*/, '/') + search;
}

/** Text that may be long. What follows its first `most` characters unfolds on a click. */
export function expandable(text: string, most = 200, start: (text: string) => Content = (part) => part): Content {
  if (text.length <= most * 1.2) return start(text);
  const head = text.slice(0, most).replace(/[\ud800-\udbff]$/, '');
  const rest = text.slice(head.length);
  return html`${start(head)}<details class="rest"><summary>… ${count(rest.length)} more</summary>${rest}</details>`;
}

export const urlLink = (run: string, { url, position }: { url: string; position: number }): Content =>
  expandable(url, 200, (start) => link(runPath(run, `/urls/${position}`), start));

export const when = (time: string | number | Date): Html => html`<time title="${utc(time)}">${relative(time)}</time>`;

const TONES: Record<string, string[]> = {
  good: ['ok', 'done', 'stored', 'healthy', 'closed'],
  bad: ['failed', 'blocked', 'open', 'refused', 'stop', 'give_up', 'stop_route'],
  warn: ['paused', 'failing', 'resting', 'limited', 'backoff_same_policy', 'rotate_route'],
  busy: ['running', 'pending'],
};

export const toneOf = (word: string): string =>
  Object.keys(TONES).find((tone) => TONES[tone]?.includes(word)) ?? 'plain';
export const badge = (word: string): Html => html`<span class="badge ${toneOf(word)}">${word}</span>`;

export const hidden = (fields: Fields): Html[] =>
  given(fields).map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`);

/** A button that changes something. With `confirm` it asks first. */
export const action = (
  path: string,
  label: string,
  fields: Fields = {},
  { confirm = '', primary = false } = {},
): Html =>
  html`<form method="post" action="${path}" data-confirm="${confirm}">${hidden(fields)}<button class="${primary && 'primary'}">${label}</button></form>`;

/**
 * A heading that starts with `#` is that of a column of numbers, one with `*` of long text, and one with `=` of a user's field.
 * Rows that can be ticked or pressed need `keys`, by which a live update knows each row again wherever it has moved.
 */
export function table(head: string[], rows: Content[][], keys: (string | number)[] = []): Html {
  const kind = (i: number): string => ({ '#': 'number', '*': 'long', '=': 'field' })[head[i]?.[0] ?? ''] ?? '';
  const name = (i: number): string => head[i]?.replace(/^[#*=]/, '') ?? '';
  const cell = (content: Content, i: number): Html =>
    html`<td class="${kind(i)}" data-label="${name(i)}">${content ? html`<div>${content}</div>` : content}</td>`;
  return html`<div class="card table"><table>
    <thead><tr>${head.map((_, i) => html`<th scope="col" class="${kind(i)}">${name(i)}</th>`)}</tr></thead>
    <tbody>${rows.map((row, i) => html`<tr${i in keys && html` data-key="${keys[i]}"`}>${row.map(cell)}</tr>`)}</tbody></table></div>`;
}

/** One of several parts of a page that have buttons, and that a live update may put in another order. */
export const keyed = (key: string, content: Content): Html => html`<div data-key="${key}">${content}</div>`;

export const section = (title: string, content: Content, tools?: Content): Html =>
  html`<section><div class="heading"><h2>${title}</h2><div class="tools">${tools}</div></div>${content}</section>`;

export const tiles = (...figures: [label: string, value: Content][]): Html =>
  html`<dl class="tiles">${figures.map(([label, value]) => html`<div class="card"><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`;

export const note = (content: Content): Html => html`<div class="note">${content}</div>`;
export const callout = (tone: 'bad' | 'warn', content: Content): Html =>
  html`<p class="callout ${tone}">${content}</p>`;

export const empty = (title: string, next: Content): Html =>
  html`<div class="card empty"><strong>${title}</strong><p>${next}</p></div>`;

/** A command, whose lines break between its words. */
export const commandText = (text: string): Html =>
  html`<code>${text.split(' ').map((word, i) => [i > 0 && ' ', html`<span class="word">${word}</span>`])}</code>`;

/** A command to paste, with each word as a shell reads it back. */
export function command(...words: string[]): Html {
  const quoted = words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`));
  return commandText(`steadfetch ${quoted.join(' ')}`);
}

/** Shows an answer that may be some seconds old, or not there yet, and says so. */
export function counted<Value>(answer: Answer<Value> | null, show: (value: Value) => Content): Html {
  if (!answer)
    return html`<div data-waiting>${empty('Still counting', 'Postgres is still working this out. It appears here by itself.')}</div>`;
  const { value, ageSeconds } = answer;
  return html`${show(value)}${ageSeconds !== null && note(`Counted ${duration(ageSeconds)} ago, since counting it takes a while.`)}`;
}

export const policyToCopy = (title: string, yaml: string): Html =>
  html`<div class="card advice"><div class="heading"><h3>${title}</h3><button type="button" data-copy>Copy</button></div><pre>${yaml}</pre></div>`;
