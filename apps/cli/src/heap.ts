import { setFlagsFromString } from 'node:v8';

/**
 * V8 lets its heap grow to four times what is live. A command that streams large batches would hold mostly garbage.
 * `percent` is how much garbage there may be beside what is live.
 */
export const keepHeapSmall = (percent = 30): void => setFlagsFromString(`--heap-growing-percent=${percent}`);
