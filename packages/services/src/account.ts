import fs from 'node:fs';

export interface Account {
  uid: number;
  gid: number;
}

const NOBODY: Account = { uid: 65534, gid: 65534 };

export const isRoot = (): boolean => process.getuid?.() === 0;

/** Postgres refuses root, so root runs it as `postgres`, or else as `nobody`. Others run it as themselves (null). */
export function postgresAccount(): Account | null {
  if (!isRoot()) return null;
  const entry = /^postgres:[^:]*:(\d+):(\d+):/m.exec(fs.readFileSync('/etc/passwd', 'utf8'));
  return entry ? { uid: Number(entry[1]), gid: Number(entry[2]) } : NOBODY;
}
