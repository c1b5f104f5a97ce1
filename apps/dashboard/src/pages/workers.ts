import { FLEET_QUEUE } from '@steadfetch/core';
import { count } from '../view/format.ts';
import { html } from '../view/html.ts';
import { badge, command, empty, note, table, tiles, when } from '../view/parts.ts';
import type { View } from './request.ts';

export const workersPage: View = async ({ client, inspector, recent }) => {
  const [workers, ready] = await Promise.all([
    client.context.store.fleet.workers(),
    recent.get(['ready'], () => inspector.readyUrls()),
  ]);
  const rows = workers.map(({ name, queue, busy, slots, started_at, seen_at, outage }) => [
    [name, outage && note([badge('blocked'), ` waits for ${outage.service}: ${outage.cause}`])],
    queue === FLEET_QUEUE ? 'every enqueued run' : 'its own fetch',
    html`<meter max="${slots}" value="${busy}" aria-label="Slots in use"></meter> ${count(busy)} of ${count(slots)}`,
    when(started_at),
    when(seen_at),
  ]);
  const body = [
    html`<h1>Workers</h1>`,
    tiles(
      ['Alive', count(workers.length)],
      ['URLs in hand', count(workers.reduce((sum, worker) => sum + worker.busy, 0))],
      ['Slots', count(workers.reduce((sum, worker) => sum + worker.slots, 0))],
      ["Allowed now by hosts' limits", ready ? count(ready.value) : '…'],
    ),
    rows.length === 0
      ? empty('No worker is alive', html`Enqueued runs wait, with nothing lost, until you start ${command('worker')}`)
      : table(['*Worker', 'Works on', 'Busy', 'Started', 'Last heard'], rows),
  ];
  return { title: 'Workers', body };
};
