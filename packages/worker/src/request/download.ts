// A download that is cut off goes on at once, within its attempt, for as long as each try gets further.
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { isS3Url } from '@steadfetch/core';
import { type Fault, pastDeadline } from '@steadfetch/policy';
import { type Download, earnedMs } from '@steadfetch/transport';
import type { Attempt } from './attempt.ts';
import { settingsOfUrl } from './file-settings.ts';
import type { Sent } from './round-trip.ts';

/** Tries are at least this far apart, less the time that their bytes earn, so a host that sends little is not hammered. */
const PAUSE_MS = 250;

/** The attempt's download, ready for the URL that it has reached. */
export function downloadOf({ download, run, url, hop, claim, memory }: Attempt): Download | undefined {
  const { archive } = run.rules;
  if (!download) return undefined;
  if (archive && settingsOfUrl(run.rules, url, hop.url, claim).store === 'body') {
    // The temporary folder may be small, or in memory. An archive's own folder is meant for such files.
    download.archiving = { folder: isS3Url(archive) ? os.tmpdir() : archive, onSpooled: memory.free };
  } else if (download.archiving) {
    download.archiving = null;
    download.clear();
  }
  return download;
}

/** Whether to ask again after this fault, at no attempt. The time that its bytes earned is taken off the deadline's clock. */
export async function goesOn(attempt: Attempt, { roundTrip }: Sent<Fault>): Promise<boolean> {
  const { download, runtime, run, history, settings } = attempt;
  if (!download) return false;
  const now = runtime.controls.clockOf(run);
  const earned = earnedMs(download.received);
  if (earned > 0)
    history.firstAt = (history.firstAt ?? now - attempt.durationMs) + Math.min(earned, roundTrip.durationMs);
  if (!download.goesOnAfter(roundTrip.reply) || pastDeadline(history, settings, now)) return false;
  attempt.waitsInPlace = true;
  await sleep(Math.max(0, PAUSE_MS - earned), undefined, { signal: runtime.aborted });
  return true;
}
