export { type ActiveJob, Consumer, type JobResult } from './consumer.ts';
export { deliverQueueOf, INTAKE_QUEUE, upkeepQueueOf } from './names.ts';
export { Queues } from './queues.ts';
