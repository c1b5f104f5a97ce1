// What the command line and the dashboard use: the published library, and a little that is not published.
export { checkOutput, writeLines } from '@steadfetch/formats';
export { FLEET_QUEUE, messageOf, REASONS, RESULT_STATES, Rules, VERSION } from '@steadfetch/policy';
export { setup } from '@steadfetch/services';
export { Client } from './client.ts';
export { Context, jsonLog } from './context.ts';
export * from './index.ts';
export { MOST_SUBMITTED_URLS, parseSubmission } from './submission.ts';
