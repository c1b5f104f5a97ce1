import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Log } from '@steadfetch/core';
import { built, type FreshServices, freshServices } from '@steadfetch/testkit';
import { expect, onTestFinished } from 'vitest';
import { connect, type Policy, type Steadfetch } from '../src/index.ts';

export interface Logged {
  level: keyof Log;
  message: string;
  fields: object;
}

export interface Harness extends FreshServices {
  steadfetch: Steadfetch;
  /** What every client of this test has logged. */
  logs: Logged[];
  /** One more client on the same services, as another process would be. */
  another(env?: Record<string, string>): Promise<Steadfetch>;
}

const migrate = async (env) => (await connect({ env })).close();

/** A client on empty services, closed when the test ends. `env` adds variables such as `PROXY_URL`. */
export async function start(env: Record<string, string> = {}): Promise<Harness> {
  // A worker may start a reading thread, which runs from dist/.
  const [services] = await Promise.all([freshServices(migrate), built('thread.js')]);
  const logs: Logged[] = [];
  const at = (level: keyof Log) => (fields: object, message: string) => void logs.push({ level, message, fields });
  const log = { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
  const another = async (own = env) => {
    const client = await connect({ env: { ...services.env, ...own }, log });
    onTestFinished(() => client.close(0));
    return client;
  };
  return { ...services, env: { ...services.env, ...env }, steadfetch: await another(), logs, another };
}

/** A policy that may reach loopback, and backs off for moments only. */
export const quick = (defaults: Policy['defaults'] = {}, rest: Policy = {}): Policy => ({
  allow_private: ['127.0.0.0/8'],
  defaults: { base_backoff_seconds: 0.02, max_backoff_seconds: 0.1, ...defaults },
  ...rest,
});

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** `expect.poll`, with the patience that a loaded machine needs. */
export const eventually = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: 90_000, interval: 25 });

/** Something for a site to wait on, so that a test decides when a request is answered. */
export function latch(): { opened: Promise<undefined>; open(): void } {
  let open = () => {};
  const opened = new Promise<undefined>((resolve) => (open = () => resolve(undefined)));
  return { opened, open };
}

/** A folder that is removed when the test ends. The function names a file in it, and writes it if given a text. */
export function folder(): (name: string, text?: string | Buffer) => string {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-test-'));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  return (name, text) => {
    if (text !== undefined) fs.writeFileSync(path.join(root, name), text);
    return path.join(root, name);
  };
}
