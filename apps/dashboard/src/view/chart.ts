import type { Status } from '@steadfetch/core';
import type { Bucket } from '@steadfetch/store';
import { count, duration, percent, utc } from './format.ts';
import { type Html, html } from './html.ts';

const OUTCOMES = ['ok', 'failed', 'skipped', 'retried'] as const;
const FEWEST_BARS = 30;

const heightOf = (bucket: Bucket): number => OUTCOMES.reduce((sum, outcome) => sum + bucket[outcome], 0);

/** Drawn in SVG, since the content security policy allows no inline style. */
export function progressBar(status: Status): Html {
  const { total, pending, ok, failed, skipped } = status;
  return html`<svg class="bar" viewBox="0 0 ${total || 1} 1" preserveAspectRatio="none" role="img" aria-label="${percent((total - pending) / (total || 1))} finished">
    <rect class="ok" width="${ok}" height="1"/><rect class="failed" x="${ok}" width="${failed}" height="1"/><rect class="skipped" x="${ok + failed}" width="${skipped}" height="1"/></svg>`;
}

/** Stacked bars of outcomes over time. */
export function chart(buckets: Bucket[]): Html {
  const { at: start = 0, seconds = 1 } = buckets[0] ?? {};
  const bars = Math.max(FEWEST_BARS, ((buckets.at(-1)?.at ?? 0) - start) / seconds + 1);
  const peak = Math.max(1, ...buckets.map(heightOf));
  const bar = (bucket: Bucket): Html => {
    let top = peak;
    const stack = OUTCOMES.map((outcome) => {
      top -= bucket[outcome];
      return html`<rect class="${outcome}" x="${(bucket.at - start) / seconds + 0.08}" y="${top}" width="0.84" height="${bucket[outcome]}"/>`;
    });
    const words = OUTCOMES.map((outcome) => `${count(bucket[outcome])} ${outcome}`).join(', ');
    return html`<g><title>${utc(bucket.at * 1000)}: ${words}</title>${stack}</g>`;
  };
  return html`<figure class="card chart">
    <figcaption><span>Up to ${count(peak)} in ${duration(seconds)}</span>
      <span>${OUTCOMES.map((outcome) => html`<span class="key ${outcome}">${outcome}</span>`)}</span></figcaption>
    <svg viewBox="0 0 ${bars} ${peak}" preserveAspectRatio="none" role="img" aria-label="Outcomes over time">${buckets.map(bar)}</svg>
    <div class="axis"><span>${utc(start * 1000)}</span><span>${duration(bars * seconds)} later</span></div></figure>`;
}
