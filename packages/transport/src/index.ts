export { Browser } from './browser/browser.ts';
export type { BrowserHook, PageRequest, Rendering, RenderJob } from './browser/job.ts';
export { launch as launchChromium } from './browser/launch.ts';
export { isPage } from './browser/messages.ts';
export { refusedAddress } from './guard.ts';
export type { Exchange, Request } from './request.ts';
export { DIRECT, type Exit, openRoute, type Route } from './routes/routes.ts';
export { eraser } from './secrets.ts';
export { Transport } from './transport.ts';
