import { existsSync } from 'node:fs';
import { messageOf, UnusableError } from '@steadfetch/core';
import type { Browser as Chromium } from 'playwright-core';
import { Fault } from '../faults.ts';

const FIX = 'run `steadfetch setup --browser` where the requests are made';

/** No host resolves, IP addresses included, and WebRTC gets no UDP. What is not intercepted therefore goes nowhere. */
const OFFLINE = [
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--no-proxy-server',
  '--disable-quic',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
];

/** Chromium runs strangers' scripts, so it does not get the environment's credentials. */
const PASSED_ON = /^(PATH|HOME|TMPDIR|TZ|LANG|LC_\w+|XDG_\w+|FONTCONFIG_\w+|LD_LIBRARY_PATH)$/;

export async function launch(executablePath: string | null): Promise<Chromium> {
  if (!executablePath || !existsSync(executablePath)) {
    throw new UnusableError(`render: true needs Chromium, which is not installed; ${FIX}`);
  }
  const { chromium } = await import('playwright-core').catch(() => {
    throw new UnusableError(`render: true needs the package playwright-core, which is not installed; ${FIX}`);
  });
  const start = (chromiumSandbox: boolean): Promise<Chromium> =>
    chromium.launch({
      executablePath,
      chromiumSandbox,
      args: OFFLINE,
      env: Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: 60_000,
    });
  try {
    // The sandbox cannot be had as root, or in most containers.
    return await start(true).catch(() => start(false));
  } catch (error) {
    const [reason = ''] = messageOf(error).split('\n');
    if (/EMFILE|ENFILE|ENOMEM|EAGAIN|Timeout/.test(reason))
      throw new Fault('local', `Chromium did not start: ${reason}`);
    throw new UnusableError(`${executablePath} does not start (${reason}); ${FIX}`);
  }
}
