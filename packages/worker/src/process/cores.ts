import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';

function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** The cores that one cgroup allows. No quota is written as "max" in version 2, and as -1 in version 1. */
function quotaOf(folder: string): number {
  const version1 = (): string[] => ['quota', 'period'].map((name) => readOrEmpty(`${folder}/cpu.cfs_${name}_us`));
  const version2 = readOrEmpty(`${folder}/cpu.max`);
  const [quota = 0, period = 0] = (version2 ? version2.split(' ') : version1()).map(Number);
  return quota > 0 && period > 0 ? Math.ceil(quota / period) : Infinity;
}

/** The folders of the process's cgroup and of all above it. Each line of `membership` is `NUMBER:CONTROLLERS:PATH`. */
function foldersOf(mount: string, membership: string): string[] {
  const version1 = /^\d+:(?:[^:]*,)?cpu(?:,[^:]*)?:(.*)$/m.exec(membership)?.[1];
  const top = version1 === undefined ? mount : path.join(mount, 'cpu');
  const steps = (version1 ?? /^0::(.*)$/m.exec(membership)?.[1] ?? '/').split('/');
  return steps.map((_, depth) => path.join(top, ...steps.slice(0, depth + 1)));
}

/**
 * How many cores this process may use. Node 20 counts the machine's, also under a CPU quota. A container has its quota
 * at the top of the mount, and systemd sets it further down, on a service or on its slice.
 */
export function usableCores(
  mount = '/sys/fs/cgroup',
  membership = readOrEmpty('/proc/self/cgroup'),
  available = availableParallelism(),
): number {
  return Math.min(available, ...foldersOf(mount, membership).map(quotaOf));
}
