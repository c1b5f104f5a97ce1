import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** How many cores this process may use. Node 20 counts the machine's, also in a container that has a CPU quota. */
export function usableCores(cgroup = '/sys/fs/cgroup', available = availableParallelism()): number {
  const version1 = (): string[] => ['quota', 'period'].map((name) => readOrEmpty(`${cgroup}/cpu/cpu.cfs_${name}_us`));
  const version2 = readOrEmpty(`${cgroup}/cpu.max`);
  const [quota = 0, period = 0] = (version2 ? version2.split(' ') : version1()).map(Number);
  // No quota is written as "max" or as -1.
  return quota > 0 && period > 0 ? Math.min(available, Math.ceil(quota / period)) : available;
}
