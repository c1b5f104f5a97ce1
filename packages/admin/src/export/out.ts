// Where an export goes: a stream, a file, or an object in S3. The archive's code is loaded only for the last.
import { ArchiveError, type Environment, isS3Url, UsageError } from '@steadfetch/core';
import { type Choices, checkOutput, namesPlainFile, partialNameOf, type writeRows } from '@steadfetch/formats';

type Upload = Pick<Parameters<typeof writeRows>[2], 'upload'>;

/** An export's size is not known ahead. This much gives parts of 16 MiB, of which S3 takes enough for 167 GB. */
const EXPECTED_BYTES = 9500 * 2 ** 24;

/** Refuses a place that could not be written to, before any work is done for it. Gives the choices their way there. */
export async function withOutput(choices: Choices, stream: object, env: Environment): Promise<Choices & Upload> {
  const { file } = choices;
  if (file === undefined || !isS3Url(file)) {
    await checkOutput(choices, stream);
    return choices;
  }
  await checkOutput({ ...choices, file: undefined }, {});
  const { withS3Object } = await import('@steadfetch/archive');
  await withS3Object(file, env, (store, name) => store.tryUpload(`${name}.steadfetch-check`)).catch((error) => {
    throw error instanceof ArchiveError && !error.transient ? new UsageError(error.message) : error;
  });
  const upload = (chunks: AsyncIterable<Uint8Array>): Promise<void> =>
    withS3Object(file, env, (store, name) => store.write(name, { chunks, size: EXPECTED_BYTES }));
  return { ...choices, upload };
}

/** The name for results that must not replace `out`, such as `pages.partial.csv`. Undefined if there is nothing to replace. */
export const partialOut = (out: string, env: Environment): Promise<string | undefined> =>
  partialNameOf(
    out,
    isS3Url(out)
      ? async () => (await import('@steadfetch/archive')).withS3Object(out, env, (store, name) => store.exists(name))
      : undefined,
  );

/** The same name, for results that must not be taken for `out` even if there is none yet. Undefined for a stream. */
export const withheldOut = (out: string): Promise<string | undefined> =>
  partialNameOf(out, isS3Url(out) ? async () => true : namesPlainFile);
