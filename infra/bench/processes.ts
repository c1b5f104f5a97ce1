// Starts processes, and reads what they cost from Linux's /proc.
import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export interface Launch {
  command: string[];
  env?: Record<string, string>;
  cwd?: string;
}

export interface Cost {
  seconds: number;
  cpuSeconds: number;
  peakMb: number;
  /** Null where a signal ended it. */
  code: number | null;
}

export interface Running {
  child: ChildProcess;
  /** The end of its stdout and stderr. */
  lastWords(): string;
  ended: Promise<Cost>;
}

const TICKS_A_SECOND = 100;
const LIMIT_SECONDS = 900;

// Each process, server and folder of a benchmark listens for this one's exit.
process.setMaxListeners(100);

function read(pid: number | string | undefined, file: string): string {
  try {
    return fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return ''; // It has ended.
  }
}

function statOf(pid: number | string): { parent: number; own: number; reaped: number } {
  const fields = read(pid, 'stat')
    .replace(/^.*\) /, '')
    .split(' ');
  const seconds = (from: number): number => (Number(fields[from]) + Number(fields[from + 1])) / TICKS_A_SECOND || 0;
  return { parent: Number(fields[1]), own: seconds(11), reaped: seconds(13) };
}

export const parentOf = (pid: number): number => statOf(pid).parent;

/** Of a process and its children, living or not. */
export function cpuSecondsOf(pid: number): number {
  const pids = fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const family = [statOf(pid), ...pids.map(statOf).filter(({ parent }) => parent === pid)];
  return family.reduce((sum, { own, reaped }) => sum + own + reaped, 0);
}

const peakMbOf = (pid?: number): number => (Number(/VmHWM:\s*(\d+)/.exec(read(pid, 'status'))?.[1] ?? 0) * 1024) / 1e6;

/** It inherits no proxy and no credential, and ends with this process or after `limitSeconds`. */
export function start({ command: [file = '', ...args], env, cwd }: Launch, limitSeconds = LIMIT_SECONDS): Running {
  const [began, reapedBefore] = [performance.now(), statOf(process.pid).reaped];
  const child = spawn(file, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: limitSeconds * 1000,
    killSignal: 'SIGKILL',
  });
  const kill = (): void => void child.kill('SIGKILL');
  process.on('exit', kill);
  let words = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (words = (words + chunk).slice(-3000)));
  child.on('error', (error) => (words += error.message));
  let peakMb = 0;
  const sampling = setInterval(() => (peakMb = Math.max(peakMb, peakMbOf(child.pid))), 50);
  const ended = new Promise<Cost>((resolve) =>
    child.on('close', (code) => {
      clearInterval(sampling);
      process.off('exit', kill);
      const cpuSeconds = statOf(process.pid).reaped - reapedBefore;
      resolve({ seconds: (performance.now() - began) / 1000, cpuSeconds, peakMb, code });
    }),
  );
  return { child, lastWords: () => words, ended };
}

/** From start to exit, which must be a clean one. */
export async function measure(launch: Launch, limitSeconds = LIMIT_SECONDS): Promise<Cost> {
  const running = start(launch, limitSeconds);
  const cost = await running.ended;
  if (cost.code !== 0) throw new Error(`${launch.command.join(' ')} ended with ${cost.code}:\n${running.lastWords()}`);
  return cost;
}

/** Several processes at once, from their start to the last one's exit. Their memory is added up. */
export async function measureTogether(launches: Launch[]): Promise<Cost> {
  const costs = await Promise.all(launches.map((launch) => measure(launch)));
  // The figures of the last to end include the processor time of the others.
  const last = costs.reduce((a, b) => (a.cpuSeconds > b.cpuSeconds ? a : b));
  return { ...last, peakMb: costs.reduce((sum, { peakMb }) => sum + peakMb, 0) };
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** A folder that is removed when this process ends. Others may read it, as nginx serves under another account. */
export function scratchFolder(): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-bench-'));
  fs.chmodSync(folder, 0o755);
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}
