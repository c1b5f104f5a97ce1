import type { Wait } from '@steadfetch/core';
import type { DomainLimit, Limits } from './window.ts';

/** A waiting host's next job is made this much before its time, and spends the rest of the wait in the worker. */
export const LEAD_MS = 120;

export const pauseWait = (ms: number): Wait => ({
  cause: 'retry_after',
  detail: 'the host asked us to slow down, or its quota is used up; a max_rate below its limit avoids these pauses',
  ms,
  lead: LEAD_MS,
  whole: true,
});

const figure = (value: number): number => Number(value.toPrecision(3));

/** What sets a host's rate, in words that name the key that changes it. */
export function rateDetail(rate: number, configured: Limits, crawlDelaySeconds?: number | null): string {
  const pace = `${figure(rate)} requests a second`;
  if (crawlDelaySeconds && Math.abs(rate * crawlDelaySeconds - 1) < 1e-6) {
    return `${pace}, from the Crawl-delay in its robots.txt (see the key robots)`;
  }
  if (configured.rate !== null && Math.abs(configured.rate - rate) < 1e-6)
    return `max_rate is ${figure(rate)} a second`;
  return `${pace}, learnt from its refusals or set by another run's max_rate`;
}

export const concurrencyDetail = (concurrency: number, configured: Limits): string =>
  concurrency < configured.concurrency
    ? `${concurrency} at once, learnt from its refusals; it rises by itself up to max_concurrency`
    : `max_concurrency is ${concurrency}`;

export const pausedDetail = (host: string, byPolicy: boolean): string =>
  byPolicy ? 'the policy says paused: true' : `paused by an operator; to go on: steadfetch resume --host ${host}`;

export const domainDetail = ({ name, concurrency }: DomainLimit): string =>
  `the hosts of ${name} together get ${concurrency} requests at once; see max_domain_concurrency`;
