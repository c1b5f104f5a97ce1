export { notifyStalled } from './delivery/webhook.ts';
export { Documents } from './documents.ts';
export type { UserHooks } from './page/hooks.ts';
export { loadHooks } from './process/named-hooks.ts';
export type { Connections } from './process/runtime.ts';
export { Worker } from './worker.ts';
