import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type PostgresServer, type RedisServer, type TestServer, until } from '../../packages/testkit/src/servers.ts';
import type { Fleet } from './fleet.ts';
import { describeFault, type Fault, type FaultOf } from './schedule.ts';

export interface Victims {
  fleet: Fleet;
  redis: RedisServer;
  postgres: PostgresServer;
}

async function freeze(server: TestServer, ms: number): Promise<void> {
  // A backend may end between being listed and being signalled, and the rest must still get the signal.
  const insist = (signal: () => void): Promise<boolean> =>
    until('the signal to reach the server', async () =>
      Promise.resolve()
        .then(signal)
        .then(
          () => true,
          () => false,
        ),
    );
  await insist(server.freeze);
  await sleep(ms);
  await insist(server.thaw);
}

async function restart(server: TestServer, downMs: number): Promise<void> {
  await server.kill();
  await sleep(downMs);
  await server.start();
}

async function hitWorker({ kind, slot, forMs }: FaultOf<'worker'>, fleet: Fleet): Promise<void> {
  if (kind === 'freeze' || kind === 'long freeze') return fleet.freeze(slot, forMs);
  if (kind === 'term') fleet.terminate(slot);
  else fleet.kill(slot);
  await sleep(forMs);
  fleet.startWorker(slot);
}

async function hitRedis({ kind, forMs }: FaultOf<'redis'>, { redis, fleet }: Victims): Promise<void> {
  if (kind === 'freeze') await freeze(redis, forMs);
  else if (kind === 'restart') await restart(redis, forMs);
  else if (kind === 'flush') await redis.command('FLUSHALL');
  else if (kind === 'full') {
    await redis.command('CONFIG', 'SET', 'maxmemory', 1);
    await sleep(forMs);
    await redis.command('CONFIG', 'SET', 'maxmemory', 0);
  } else {
    const [, folder] = (await redis.command('CONFIG', 'GET', 'dir')) as [string, string];
    await redis.command('SAVE');
    await sleep(forMs);
    fleet.note('FAULT redis goes back to its snapshot');
    await restart(redis, 0);
    // The next restart is to be an empty one.
    fs.rmSync(path.join(folder, 'dump.rdb'));
  }
}

function hit(fault: Fault, victims: Victims): Promise<void> {
  if (fault.target === 'worker') return hitWorker(fault, victims.fleet);
  if (fault.target === 'redis') return hitRedis(fault, victims);
  return (fault.kind === 'crash' ? restart : freeze)(victims.postgres, fault.forMs);
}

/** Resolves when every fault has come and gone. */
export async function inflict(faults: Fault[], victims: Victims): Promise<void> {
  const turns = new Map<string, Promise<unknown>>();
  for (const fault of faults) {
    const victim = `${fault.target} ${fault.slot}`;
    const turn = Promise.all([turns.get(victim), sleep(fault.atMs)]).then(async () => {
      victims.fleet.note(`FAULT ${describeFault(fault)}`);
      await hit(fault, victims);
      victims.fleet.note(`OVER  ${describeFault(fault)}`);
    });
    turns.set(victim, turn);
  }
  for (const turn of await Promise.allSettled(turns.values())) if (turn.status === 'rejected') throw turn.reason;
}
