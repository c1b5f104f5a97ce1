import { once } from 'node:events';
import net from 'node:net';
import { BUILT_IN, Outage } from '@steadfetch/core';
import { listen, startRedis } from '@steadfetch/testkit';
import { onTestFinished } from 'vitest';
import { type Ask, Gate, GateControls, type Permit, type PermitReport, RedisConnection } from '../src/index.ts';

export const HOST = 'shop.test';
export const HOUR = 3_600_000;
const log = { debug() {}, info() {}, warn() {}, error() {} };

export const ask = ({ concurrency = 8, rate = null, breaker = {}, ...rest } = {}): Ask => ({
  host: HOST,
  gate: HOST,
  domain: null,
  run: 1,
  ageMs: 0,
  settings: { ...BUILT_IN, breaker: { ...BUILT_IN.breaker, ...breaker } },
  limits: { concurrency, rate },
  exit: { id: 'direct', key: null },
  ...rest,
});

const BLANK = { host: null, exit: null, hint: null, waitMs: 0, refusals: 0 };
export const OK: PermitReport = { ...BLANK, host: 'healthy', status: 200, latencyMs: 10 };
export const FAILED: PermitReport = { ...BLANK, host: 'failure', error: 'timed out' };
export const refused = (seconds): PermitReport => ({
  ...BLANK,
  host: 'refusal',
  status: 429,
  hint: { seconds },
  waitMs: seconds * 1000,
});

/** A TCP relay to Redis. After `loseReply`, the next batch of ops is run, and its connection is cut before the reply. */
async function startRelay(port) {
  let losing = false;
  const server = net.createServer((client) => {
    const redis = net.connect(port, '127.0.0.1').on('error', () => {});
    client.on('close', () => redis.destroy()).pipe(redis);
    redis.on('data', (reply) => {
      if (!losing || !reply.includes('"replies"')) return client.write(reply);
      losing = false;
      client.destroy();
      server.emit('lost');
    });
  });
  const { host } = await listen(server);
  const loseReply = () => {
    losing = true;
    return once(server, 'lost');
  };
  return { url: `redis://${host}`, loseReply };
}

/** Two workers' gates on an empty Redis. `saved` stands for the table `hosts`. */
export async function startFleet(saved = {}) {
  const server = await startRedis();
  onTestFinished(server.stop);
  const { url, loseReply } = await startRelay(server.port);
  const store = {
    recall: async () => structuredClone(saved),
    remember: async ({ name, memory }) => void Object.assign(saved, { [name]: memory }),
  };
  const connect = async () => {
    const redis = await RedisConnection.open(url);
    onTestFinished(() => redis.close());
    return redis;
  };
  const gates = [];
  for (const worker of ['a', 'b']) {
    const closing = new AbortController();
    const gate = new Gate({
      redis: await connect(),
      store,
      worker,
      outage: new Outage('Redis', log),
      signal: closing.signal,
    });
    onTestFinished(() => {
      closing.abort();
      gate.close();
    });
    gates.push(gate);
  }
  /** Does what the workers' heartbeats do in a new epoch. */
  const open = async () => {
    for (const gate of gates) await gate.client.sync();
    for (const gate of gates) gate.client.open(gate.client.epoch);
  };
  await open();
  const controls = new GateControls(await connect(), store);
  const [a, b] = gates as Gate[];
  return {
    a,
    b,
    saved,
    server,
    controls,
    loseReply,
    inspect: async () => (await controls.inspect([{ name: HOST, gate: HOST }]))[0],
    wipe: () => server.command('FLUSHALL').then(open),
    /** Asks for `count` permits at once, from both workers in turn, and returns those that were granted. */
    async granted(count, request = ask()) {
      const answers = await Promise.all(Array.from({ length: count }, (_, i) => gates[i % 2].acquire(request)));
      return answers.filter((answer) => !answer.cause) as Permit[];
    },
    release: (permit, report) => (permit.terms.id.startsWith('a') ? a : b).release(permit, report),
  };
}

export async function permitOf(gate, request = ask()): Promise<Permit> {
  const answer = await gate.acquire(request);
  if (answer.cause) throw new Error(`refused: ${JSON.stringify(answer)}`);
  return answer;
}

/** One request from its permit to its report. Resolves to the host's pause. */
export const send = async (gate, report, request = ask()) => gate.release(await permitOf(gate, request), report);
