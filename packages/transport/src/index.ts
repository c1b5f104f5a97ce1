export { refusedAddress } from './guard.ts';
export { resolves } from './names.ts';
export type { Exchange, Request } from './request.ts';
export { DIRECT, type Exit, openRoute, type Route } from './routes.ts';
export { Transport } from './transport.ts';
