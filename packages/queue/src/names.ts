import { FLEET_QUEUE } from '@steadfetch/core';

export const INTAKE_QUEUE = 'steadfetch-intake';

/** The fleet has one set of queues, and each `fetch` a set of its own. A set is named after its URL queue. */
export const deliverQueueOf = (queue: string): string =>
  queue === FLEET_QUEUE ? 'steadfetch-deliver' : `${queue}-deliver`;
export const upkeepQueueOf = (queue: string): string =>
  queue === FLEET_QUEUE ? 'steadfetch-upkeep' : `${queue}-upkeep`;

/** BullMQ refuses a bare integer as a job's id. */
export const jobIdOf = (ticket: number): string => `t${ticket}`;
