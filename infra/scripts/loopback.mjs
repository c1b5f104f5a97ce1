// Tests tell hosts and proxies apart by address. Linux has all of 127.0.0.0/8, and macOS only 127.0.0.1.
import net from 'node:net';

const LAST = 32;

/**
 * @param {string} host
 * @returns {Promise<boolean>}
 */
const canListenOn = (host) =>
  new Promise((resolve) => {
    const server = net.createServer().on('error', () => resolve(false));
    server.listen(0, host, () => server.close(() => resolve(true)));
  });

/** What the user must do before the tests can run, or null if this machine has the addresses that they need. */
export async function loopbackProblem(hasAddress = canListenOn) {
  const present = await Promise.all(Array.from({ length: LAST - 1 }, (_, i) => hasAddress(`127.0.0.${i + 2}`)));
  if (present.every(Boolean)) return null;
  return (
    `the tests need the addresses 127.0.0.2 to 127.0.0.${LAST}, and this machine lacks some. ` +
    'On macOS, this adds them until the next restart:\n' +
    `  for n in $(seq 2 ${LAST}); do sudo ifconfig lo0 alias 127.0.0.$n up; done`
  );
}
