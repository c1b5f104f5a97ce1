import type { Status, Waiting } from '@steadfetch/core';
import type { Run } from '@steadfetch/sdk';
import { clearLive, count, duration, fromNow, say, showLive } from './print.ts';

const LIVE_MS = 500;
/** A pipe gets a line this often. */
const PLAIN_MS = 5000;
/** The rate is the mean over this long. */
const WINDOW_MS = 15_000;

export const waitingLine = ({ cause, until, detail }: Waiting): string =>
  `${cause}${until && Date.parse(until) > Date.now() + 1000 ? ` for ${fromNow(until)}` : ''}: ${detail}`;

function linesOf(status: Status, perSecond: number): string[] {
  const { total, ok, failed, skipped, pending, waiting, workers } = status;
  const parts = [
    `${count(total - pending)}/${count(total)}`,
    `${count(ok)} ok`,
    ...(failed > 0 ? [`${count(failed)} failed`] : []),
    ...(skipped > 0 ? [`${count(skipped)} skipped`] : []),
    `${perSecond < 10 ? perSecond.toFixed(1) : count(Math.round(perSecond))}/s`,
    ...(perSecond > 0 && pending > 0 && workers > 0 ? [`${duration(pending / perSecond)} left`] : []),
  ];
  const [first] = waiting;
  if (first && workers === 0) return [parts.join(', '), first.detail];
  const others = waiting.length > 1 ? ' and others' : '';
  return [parts.join(', '), ...(first ? [`limited by ${first.target_host}${others}, ${waitingLine(first)}`] : [])];
}

/** Shows a run's progress on stderr until the returned function is called: live on a terminal, else in plain lines. */
export function showProgress(run: Run): () => void {
  const live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const samples: { at: number; ended: number }[] = [];
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  async function update(show: boolean): Promise<void> {
    // An outage is reported by whoever waits for the run.
    const status = await run.status().catch(() => null);
    if (stopped) return;
    timer = setTimeout(update, live ? LIVE_MS : samples.length === 0 ? PLAIN_MS / 2.5 : PLAIN_MS, true);
    if (!status) return;
    const now = { at: performance.now(), ended: status.total - status.pending };
    samples.push(now);
    while (samples.length > 2 && now.at - (samples[0]?.at ?? 0) > WINDOW_MS) samples.shift();
    if (!show) return;
    const [oldest = now] = samples;
    const lines = linesOf(
      status,
      now === oldest ? 0 : Math.max(0, ((now.ended - oldest.ended) * 1000) / (now.at - oldest.at)),
    );
    if (live) showLive(lines);
    else say(lines.join('; '));
  }

  void update(false);
  return () => {
    stopped = true;
    clearTimeout(timer);
    clearLive();
  };
}
