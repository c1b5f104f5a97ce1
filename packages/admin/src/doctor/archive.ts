import { type Environment, messageOf, type Policy } from '@steadfetch/core';
import { type Check, check, failed } from './check.ts';

/** Tries the archive of the last policy that has the key, as a run would. */
export async function checkArchive(policies: Policy[], env: Environment): Promise<Check[]> {
  const to = policies.findLast(({ archive }) => archive !== undefined)?.archive?.to;
  if (!to) return [];
  const archives = new (await import('@steadfetch/archive')).Archives(env);
  try {
    await archives.check(to);
    return [check('archive', 'ok', `a file was written to ${to} and read back`)];
  } catch (error) {
    return [failed('archive', messageOf(error))];
  } finally {
    await archives.close();
  }
}
