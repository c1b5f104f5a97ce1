export { Documents } from './documents.ts';
export type { Hooks } from './hooks.ts';
export type { Connections } from './runtime.ts';
export { notifyStalled } from './webhook.ts';
export { Worker } from './worker.ts';
