export { Consumer, type Disposal, type Taken } from './consumer.ts';
export { deliverQueueOf, INTAKE_QUEUE, upkeepQueueOf } from './names.ts';
export { Queues } from './queues.ts';
