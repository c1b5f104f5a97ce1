import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { DocumentText } from '@steadfetch/content';
import { hostOf, messageOf } from '@steadfetch/core';
import { usableCores } from '../../process/cores.ts';
import { tooSlow } from './parser.ts';
import { Turns } from './turns.ts';

/** Node runs the process itself, so even the TypeScript sources need the built one. */
const ENTRY = new URL(
  import.meta.url.endsWith('.ts') ? '../../../../../dist/document-process.js' : './document-process.js',
  import.meta.url,
);
const IDLE_MS = 30_000;

/** A process that `isSpent` reads no other document. */
interface Reply {
  text: DocumentText;
  isSpent: boolean;
}

/** Reads documents in other processes. The library is native code, which a thread could neither stop nor outlive. */
export class Documents {
  /** Documents mostly come from one host, whose others must be read beside its slow ones. */
  readonly #turns = new Turns(usableCores() + 2);
  readonly #idle = new Map<ChildProcess, NodeJS.Timeout>();
  readonly #all = new Set<ChildProcess>();

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener('abort', () => {
      for (const child of this.#all) child.kill('SIGKILL');
    });
  }

  read(url: string, body: Buffer, seconds: number): Promise<DocumentText> {
    return this.#turns.take(hostOf(url), async (onStart) => {
      this.signal.throwIfAborted();
      const child = this.#takeIdle() ?? this.#start();
      onStart();
      const { text, isSpent } = await replyOf(child, body, seconds);
      if (isSpent) child.kill('SIGKILL');
      else this.#idle.set(child, setTimeout(() => this.#retire(child), IDLE_MS).unref());
      this.signal.throwIfAborted();
      return text.type === 'failed' ? { type: 'failed', why: `the document cannot be read: ${text.why}` } : text;
    });
  }

  #takeIdle(): ChildProcess | undefined {
    const child = [...this.#idle.keys()].at(-1);
    if (!child) return undefined;
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
    return child;
  }

  #retire(child: ChildProcess): void {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
    this.#all.delete(child);
    child.kill('SIGKILL');
  }

  #start(): ChildProcess {
    // It parses strangers' files, so it gets none of the credentials in the environment.
    const env = { SystemRoot: process.env.SystemRoot, LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH };
    const child = fork(fileURLToPath(ENTRY), { env, execArgv: [], serialization: 'advanced', stdio: 'ignore' });
    child.on('exit', () => this.#retire(child)).on('error', () => this.#retire(child));
    child.unref();
    child.channel?.unref();
    this.#all.add(child);
    return child;
  }
}

function replyOf(child: ChildProcess, body: Buffer, seconds: number): Promise<Reply> {
  return new Promise((resolve) => {
    const finish = (reply: Reply): void => {
      clearTimeout(timer);
      child.off('message', finish).off('close', onClose).off('error', onError);
      resolve(reply);
    };
    const fail = (why: string): void => finish({ text: { type: 'failed', why }, isSpent: true });
    const onClose = (code: number | null, signal: string | null): void => fail(`its process ended (${signal ?? code})`);
    const onError = (error: Error): void => fail(`its process failed (${messageOf(error)})`);
    const timer = setTimeout(fail, seconds * 1000, tooSlow(seconds));
    child.on('message', finish).on('close', onClose).on('error', onError);
    if (child.connected) child.send(body);
  });
}
