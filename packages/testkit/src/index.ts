export * from './format.ts';
export * from './loopback.ts';
export * from './origin.ts';
export * from './proxies.ts';
export * from './resolver.ts';
export * from './s3.ts';
export * from './services.ts';
export * from './warc.ts';
