// Slow hosts need thousands of URLs in hand. On fast ones, as many would only wait in memory and hold sockets open.

/** With fewer, commits are smaller, and cost Postgres more than the worker saves. */
const FEWEST_SLOTS = 256;

/** How a worker has fared since its last heartbeat. */
export interface Strain {
  /** URLs in hand. */
  busy: number;
  /** Those of them that have their answer, and wait for memory or for Postgres. */
  backlog: number;
  /** The share of the time in which its thread had work. */
  utilization: number;
}

/** More slots help only while they are in use and their URLs wait for hosts, and not for the worker itself. */
function factorOf(slots: number, { busy, backlog, utilization }: Strain): number {
  if (utilization > 0.95 || backlog > slots / 2 || busy < slots / 4) return 0.8;
  if (utilization > 0.85 || backlog > slots / 4 || busy < slots / 2) return 1;
  return utilization > 0.6 ? 1.25 : 2;
}

export const nextSlots = (slots: number, most: number, strain: Strain): number =>
  Math.min(most, Math.max(FEWEST_SLOTS, Math.round(slots * factorOf(slots, strain))));

/** How many URLs a worker asks for. Each heartbeat tells the ledger, which hands out no more than that. */
export class Slots {
  #count = 0;
  #loop = performance.eventLoopUtilization();

  constructor(private readonly most: number) {}

  adjust(load: Omit<Strain, 'utilization'>): number {
    const before = this.#loop;
    this.#loop = performance.eventLoopUtilization();
    const { utilization } = performance.eventLoopUtilization(this.#loop, before);
    this.#count = nextSlots(this.#count, this.most, { ...load, utilization });
    return this.#count;
  }
}
