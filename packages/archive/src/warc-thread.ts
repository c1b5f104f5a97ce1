// What runs on the compressor's thread.
import { type Capture, responseRecord } from './warc.ts';

export default (captures: Capture[]): Uint8Array[] => captures.map(responseRecord);
