import type { Answer } from '../recent.ts';
import { duration, relative, utc } from './format.ts';
import { type Content, type Html, html } from './html.ts';

type Fields = Record<string, string | number | null | undefined>;

const given = (fields: Fields): [string, string][] =>
  Object.entries(fields).flatMap(([name, value]) => (value == null ? [] : [[name, String(value)]]));

export function address(path: string, query: Fields = {}): string {
  const search = new URLSearchParams(given(query)).toString();
  return search ? `${path}?${search}` : path;
}

export const runPath = (run: string, rest = '', query: Fields = {}): string =>
  address(`/runs/${encodeURIComponent(run)}${rest}`, query);

export const link = (path: string, label: Content): Html => html`<a href="${path}">${label}</a>`;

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

/** A heading that starts with `#` is that of a column of numbers, and one with `*` of long text. */
export function table(head: string[], rows: Content[][]): Html {
  const kind = (i: number): string => ({ '#': 'number', '*': 'long' })[head[i]?.[0] ?? ''] ?? '';
  const name = (i: number): string => head[i]?.replace(/^[#*]/, '') ?? '';
  const cell = (content: Content, i: number): Html =>
    html`<td class="${kind(i)}" data-label="${name(i)}">${content ? html`<div>${content}</div>` : content}</td>`;
  return html`<div class="card table"><table>
    <thead><tr>${head.map((_, i) => html`<th scope="col" class="${kind(i)}">${name(i)}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}</tbody></table></div>`;
}

export const section = (title: string, content: Content, tools?: Content): Html =>
  html`<section><div class="heading"><h2>${title}</h2><div class="tools">${tools}</div></div>${content}</section>`;

export const tiles = (...figures: [label: string, value: Content][]): Html =>
  html`<dl class="tiles">${figures.map(([label, value]) => html`<div class="card"><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`;

export const note = (content: Content): Html => html`<p class="note">${content}</p>`;
export const callout = (tone: 'bad' | 'warn', content: Content): Html =>
  html`<p class="callout ${tone}">${content}</p>`;

export const empty = (title: string, next: Content): Html =>
  html`<div class="card empty"><strong>${title}</strong><p>${next}</p></div>`;

/** A command to paste, with each word as a shell reads it back. */
export function command(...words: string[]): Html {
  const quoted = words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`));
  return html`<code>steadfetch ${quoted.join(' ')}</code>`;
}

/** Shows an answer that may be some seconds old, or not there yet, and says so. */
export function counted<Value>(answer: Answer<Value> | null, show: (value: Value) => Content): Html {
  if (!answer) return empty('Still counting', 'This run is large. The figures appear here by themselves in a moment.');
  const { value, ageSeconds } = answer;
  return html`${show(value)}${ageSeconds !== null && note(`Counted ${duration(ageSeconds)} ago, as this run is large.`)}`;
}
