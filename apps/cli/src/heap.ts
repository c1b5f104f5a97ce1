import { setFlagsFromString } from 'node:v8';

/** V8 lets its heap grow to four times what is live. A command that streams large batches would hold mostly garbage. */
export const keepHeapSmall = (): void => setFlagsFromString('--heap-growing-percent=30');
