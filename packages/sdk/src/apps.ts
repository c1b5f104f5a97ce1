// What the command line and the dashboard use: the published library, and a little that is not published.
export { checkOutput, writeLines } from '@steadfetch/formats';
export { FLEET_QUEUE, messageOf, REASONS, RESULT_STATES, Rules, VERSION } from '@steadfetch/policy';
export { setup } from '@steadfetch/services';
export { Client } from './client.ts';
export { Context, jsonLog } from './context.ts';
export { diagnose } from './doctor.ts';
export * from './index.ts';
export * from './insight/insight.ts';
export { checkProxies, type RouteCheck } from './proxy-check.ts';
export { MOST_SUBMITTED_URLS, parseSubmission } from './submission.ts';
