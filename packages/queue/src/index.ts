export { type ActiveJob, Consumer } from './consumer.ts';
export type { JobResult } from './job-result.ts';
export { deliverQueueOf, INTAKE_QUEUE, upkeepQueueOf } from './names.ts';
export { Queues } from './queues.ts';
