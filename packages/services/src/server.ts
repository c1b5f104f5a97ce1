import { type SpawnOptions, spawn } from 'node:child_process';
import readline from 'node:readline';

export interface Server {
  pid: number;
  exited: Promise<void>;
  /** Sends the signal, by default the one for a clean stop, and waits for the end. */
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export interface LaunchOptions {
  log?: (line: string) => void;
  /** Ends a server that is still starting. */
  signal?: AbortSignal;
  /** The line that says that it takes connections, for a server other than Redis and Postgres. */
  ready?: RegExp;
}

/** Both servers take SIGINT for "disconnect the clients, and stop cleanly". */
const CLEAN_STOP = 'SIGINT';
/** A sentinel has no such line as the two servers, and gives its id once it listens. */
const READY = /ready to accept connections|Sentinel ID is/i;

/** A server outlives the command that started it, and has no use for that command's credentials or PG* settings. */
export const serverEnvironment = (): NodeJS.ProcessEnv => ({
  PATH: process.env.PATH,
  LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH,
  LC_ALL: 'C',
});

/** The pipe to this shell closes however the present process ends, SIGKILL included, so no server is left behind. */
function stopWithThisProcess(pid: number): () => void {
  const script = 'read _; kill -INT "$0"; kill -CONT "$0"';
  const shell = spawn('/bin/sh', ['-c', script, String(pid)], {
    cwd: '/',
    env: {},
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return () => shell.kill('SIGKILL');
}

/** Resolves when the server's log says that it takes connections. Rejects with its last words if it ends first. */
export function launch(file: string, args: string[], options: SpawnOptions & LaunchOptions): Promise<Server> {
  const child = spawn(file, args, {
    env: serverEnvironment(),
    stdio: ['ignore', 'pipe', 'pipe'],
    killSignal: CLEAN_STOP,
    ...options,
  });
  return new Promise((resolve, reject) => {
    const { pid } = child;
    child.on('error', (error) => pid === undefined && reject(error));
    if (pid === undefined) return;
    child.once('exit', stopWithThisProcess(pid));
    const exited = new Promise<void>((done) => child.once('exit', () => done()));
    const stop = (signal: NodeJS.Signals = CLEAN_STOP): Promise<void> => {
      child.kill(signal);
      return exited;
    };

    let lastLines: string[] = [];
    const read = (line: string): void => {
      options.log?.(line);
      if (line.trim()) lastLines = [...lastLines.slice(-3), line.trim()];
      if ((options.ready ?? READY).test(line)) resolve({ pid, exited, stop });
    };
    for (const input of [child.stdout, child.stderr]) if (input) readline.createInterface({ input }).on('line', read);
    child.once('close', (code, signal) => reject(new Error(lastLines.join(' ') || `it ended with ${code ?? signal}`)));
  });
}
