import { existsSync } from 'node:fs';
import { type Environment, messageOf, UnusableError } from '@steadfetch/core';
import type { Browser as Chromium } from 'playwright-core';
import { TransportError } from '../faults.ts';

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

const ACCEPT = "or set STEADFETCH_NO_SANDBOX=1 to run sites' scripts without the sandbox";
const NO_SANDBOX = /sandboxing failed|usable sandbox|SUID sandbox|new namespace|--no-sandbox/i;

/** `sandboxed` is false only where `STEADFETCH_NO_SANDBOX` allows that, and the sandbox cannot be had. */
export async function launch(
  executablePath: string | null,
  env: Environment,
): Promise<{ chromium: Chromium; sandboxed: boolean }> {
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
  const mayGoWithout = env.STEADFETCH_NO_SANDBOX === '1';
  const isRoot = process.geteuid?.() === 0;
  if (isRoot && !mayGoWithout)
    throw new UnusableError(`Chromium has no sandbox as root; run steadfetch as another user, ${ACCEPT}`);
  try {
    const inSandbox = isRoot
      ? null
      : await start(true).catch((error: unknown) => (mayGoWithout ? null : Promise.reject(error)));
    return { chromium: inSandbox ?? (await start(false)), sandboxed: inSandbox !== null };
  } catch (error) {
    if (!mayGoWithout && NO_SANDBOX.test(messageOf(error)))
      throw new UnusableError(
        `Chromium's sandbox cannot start here; allow unprivileged user namespaces (in a container, by its seccomp profile), ${ACCEPT}`,
      );
    const [reason = ''] = messageOf(error).split('\n');
    if (/EMFILE|ENFILE|ENOMEM|EAGAIN|Timeout/.test(reason))
      throw new TransportError('local', `Chromium did not start: ${reason}`);
    throw new UnusableError(`${executablePath} does not start (${reason}); ${FIX}`);
  }
}
