export { type Address, checkAddress, type Listening } from './listen.ts';
export { serveDashboard } from './server.ts';
export { WorkerMonitor } from './worker-monitor.ts';
