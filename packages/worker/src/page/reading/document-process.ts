// The process in which documents are read, one at a time. It is an entry of the build.
import type { DocumentText } from '@steadfetch/content';

const MEMORY_MB = 1024;
const MARKDOWN_MIB = 32;
const WATCH_MS = 10;

const ENCRYPTED = 'it is encrypted, and needs a password';
const FAULTS: Record<string, string> = {
  encrypted: ENCRYPTED,
  resourceLimit: 'it is too large when it is unpacked',
};
const NO_LIBRARY =
  'the optional package @firecrawl/anydoc is missing, or has no binary for this platform; run `npm install @firecrawl/anydoc` beside steadfetch';

const failed = (why: string): DocumentText => ({ type: 'failed', why });
/** The library's threads cannot be stopped, and `process.exit` would wait for them. */
const end = (): void => void process.kill(process.pid, 'SIGKILL');

/** The library has one code for every PDF that gives no text, and only its message tells a scan from the others. */
function withoutText(bytes: Uint8Array, message: string): DocumentText {
  if (message.includes('TextBased')) return failed('its text is too large, or is in fonts that cannot be decoded');
  if (!/\b0 pages/.test(message)) return { type: 'read', markdown: null };
  return failed(Buffer.from(bytes).includes('/Encrypt') ? ENCRYPTED : 'it is damaged, and has no pages');
}

async function read(bytes: Uint8Array): Promise<DocumentText> {
  const library = await import('@firecrawl/anydoc').catch(() => null);
  if (!library) return failed(NO_LIBRARY);
  try {
    const markdown = (await library.toMarkdownBytes(bytes)).trim();
    if (markdown.length > MARKDOWN_MIB << 20) return failed(`its text is over ${MARKDOWN_MIB} MiB`);
    return { type: 'read', markdown: markdown || null };
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    if (code === 'unsupported' && library.formatFromBytes(bytes) === 'pdf') return withoutText(bytes, message);
    return failed(
      FAULTS[code] ?? `it is damaged, or is no PDF, Word, Excel or PowerPoint file (${message.slice(0, 200)})`,
    );
  }
}

process.on('disconnect', end);
// Ctrl-C reaches the whole process group, and the worker still finishes the pages that it has begun.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
process.on('message', async (bytes: Uint8Array) => {
  // No limit of V8's covers the library's memory. It works on other threads, so this one is free to watch.
  const watch = setInterval(() => {
    if (process.memoryUsage.rss() < MEMORY_MB * 2 ** 20) return;
    process.send?.({ text: failed(`it needs over ${MEMORY_MB} MB of memory`), isSpent: true }, end);
  }, WATCH_MS);
  const text = await read(bytes);
  clearInterval(watch);
  // Memory that one document has left behind must not be held against the next.
  process.send?.({ text, isSpent: process.memoryUsage.rss() > (MEMORY_MB / 4) * 2 ** 20 });
});
