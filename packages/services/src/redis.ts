import { type LaunchOptions, launch, type Server } from './server.ts';

/** Nothing is saved, because Postgres can rebuild it all. At `hz 100` a delayed job is 20 ms late at most, not 100. */
const SETTINGS = { save: '', appendonly: 'no', 'maxmemory-policy': 'noeviction', hz: '100' };

export function launchRedis(
  program: string,
  folder: string,
  settings: Record<string, string>,
  options: LaunchOptions = {},
): Promise<Server> {
  const args = Object.entries({ ...SETTINGS, ...settings }).flatMap(([name, value]) => [`--${name}`, value]);
  return launch(program, args, { cwd: folder, ...options });
}
