export * from './errors.ts';
export * from './outcome.ts';
export * from './pace/index.ts';
export * from './records.ts';
export * from './settings.ts';
export * from './variables.ts';
