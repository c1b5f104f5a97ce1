import { type Night, nightsUpTo } from '@steadfetch/admin';
import { count } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { counted, note, runPath, section } from '../view/parts.ts';
import type { RunRequest } from './run-page.ts';

const MOST_NIGHTS = 60;
const MOST_FIELDS = 23;
const FEWEST_BARS = 10;

/** A bar for each run, which leads to that run. Its foot shows even where the count is zero. */
function nightChart(
  title: string,
  nights: Night[],
  countIn: (night: Night) => number,
  isAtFault: (night: Night) => boolean,
): Content {
  const counts = nights.map(countIn);
  const peak = Math.max(1, ...counts);
  const bar = (night: Night, i: number): Content => {
    const height = 2 + (98 * countIn(night)) / peak;
    const words = `${night.run}: ${count(countIn(night))}${night.sound ? '' : ', not done or with a problem'}`;
    return html`<a href="${runPath(night.run)}" tabindex="-1"><title>${words}</title><rect class="${isAtFault(night) ? 'bad' : 'busy'}" x="${i + 0.1}" y="${(100 - height).toFixed(1)}" width="0.8" height="${height.toFixed(1)}"/></a>`;
  };
  return html`<figure class="card chart">
    <figcaption><code>${title}</code><span><strong>${count(counts.at(-1) ?? 0)}</strong>, after ${count(counts.at(-2) ?? 0)}</span></figcaption>
    <svg viewBox="0 0 ${Math.max(FEWEST_BARS, nights.length)} 100" preserveAspectRatio="none" role="img" aria-label="${title}: ${counts.map(count).join('; ')}">${nights.map(bar)}</svg>
    <div class="axis"><span>From ${nights[0]?.run}</span><span>Up to ${count(peak)}</span></div></figure>`;
}

/** A run that is unsound through no field's fault is unfinished, or has missed pages. */
const lacksPages = ({ sound, short }: Night): boolean => short.ok || (!sound && short.fields.length === 0);

function chartsOf(nights: Night[]): Content {
  const fields = [...new Set(nights.toReversed().flatMap(({ values }) => Object.keys(values)))];
  const ofField = (field: string): Content =>
    nightChart(
      field,
      nights,
      ({ values }) => (Object.hasOwn(values, field) && values[field]) || 0,
      ({ short }) => short.fields.includes(field),
    );
  return [
    html`<div class="charts">${nightChart('ok pages', nights, ({ ok }) => ok, lacksPages)}${fields.slice(0, MOST_FIELDS).map(ofField)}</div>`,
    note([
      'Each bar is a run, and this one is the last. A red bar is a count that its run’s problem is about, or the pages of a run that is not done.',
      fields.length > MOST_FIELDS && ` The first ${MOST_FIELDS} of ${fields.length} fields are shown.`,
    ]),
  ];
}

/** How many values each field had in this run and in those before it. */
export async function seriesSection({ client, recent, run, row }: RunRequest): Promise<Content> {
  const nights = await recent.get(['nights', run.key], () => nightsUpTo(client.context.store, row, MOST_NIGHTS));
  return nights?.value.length !== 1 && section('Values of each field, run by run', counted(nights, chartsOf));
}
