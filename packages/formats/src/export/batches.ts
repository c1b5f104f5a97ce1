import type { ExportRow } from './result-fields.ts';

/** How many characters of bodies a batch may hold. */
const MOST_CHARS = 8 << 20;

/** The rows in batches of up to `most`, and of fewer where their bodies are large. */
export async function* inBatches(rows: AsyncIterable<ExportRow>, most: number): AsyncGenerator<ExportRow[]> {
  const batch: ExportRow[] = [];
  let chars = 0;
  for await (const row of rows) {
    chars += (row.body_base64 ?? row.body)?.length ?? 0;
    if (batch.push(row) < most && chars < MOST_CHARS) continue;
    yield batch.splice(0);
    chars = 0;
  }
  if (batch.length > 0) yield batch;
}
