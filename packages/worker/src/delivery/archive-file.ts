import type { Archives } from '@steadfetch/archive';
import type { Runtime } from '../process/runtime.ts';

interface Destination {
  archive: string;
  /** The run's name. */
  run: string;
  /** Given where the file is to hold this URL's large body. */
  url?: { run: number; seq: number };
}

/** Names a new file and records it before `write` makes it, so that `prune --archive` knows of it whatever happens. */
export async function writeRecordedFile<Written>(
  runtime: Runtime,
  { archive, run, url }: Destination,
  write: (archives: Archives, file: { archive: string; file: string; run: string }) => Promise<Written>,
): Promise<Written> {
  const { files } = runtime.store.archiving;
  const archives = await runtime.archives();
  const file = archives.newFileName(run, await runtime.withStore(() => files.installation()));
  await runtime.withStore(() => files.add({ archive, file }, runtime.id, url));
  try {
    return await write(archives, { archive, file, run });
  } catch (error) {
    await runtime.withStore(() => files.abandon(file));
    throw error;
  }
}
