import { isIP } from 'node:net';
import { API_DEFAULTS, type FailureKind, type Reply, VERSION } from '@steadfetch/core';
import type { Exit, Route, Transport } from '@steadfetch/transport';

/** What one request over one exit showed. */
export interface ExitCheck {
  exit: string;
  ok: boolean;
  /** Whether its credentials were accepted; null where that cannot be told. */
  authenticated: boolean | null;
  /** The address that the echo saw. */
  address: string | null;
  error: string | null;
  duration_ms: number;
}

type Finding = Omit<ExitCheck, 'exit' | 'duration_ms'>;

/** A name that never resolves (RFC 6761). A proxy judges the credentials first, and then has no site to visit. */
const NOWHERE = new URL('https://steadfetch.invalid/');
const TIMEOUTS = { connect_seconds: 10, read_seconds: 30, total_seconds: 30 };
const BEFORE_LOGIN: FailureKind[] = ['proxy_unreachable', 'proxy_silent', 'route_limited', 'local'];

const broken = (error: string, authenticated: boolean | null): Finding => ({
  ok: false,
  authenticated,
  address: null,
  error,
});

function addressIn(body: Buffer): string | null {
  const text = body.toString().trim();
  if (isIP(text)) return text;
  try {
    const { ip } = JSON.parse(text);
    return typeof ip === 'string' && isIP(ip) ? ip : null;
  } catch {
    return null;
  }
}

function findingOf(outcome: Reply, echoed: boolean): Finding {
  if (outcome.type === 'failure') {
    if (outcome.kind === 'proxy_auth') return broken(outcome.message, false);
    if (BEFORE_LOGIN.includes(outcome.kind)) return broken(outcome.message, null);
  }
  // A refusal may be of the target, or of a client that is not on the provider's list.
  const refused = outcome.type === 'failure' ? outcome.kind === 'proxy_refused' : [403, 404].includes(outcome.status);
  const authenticated = refused ? null : true;
  if (!echoed) return { ok: true, authenticated, address: null, error: null };
  if (outcome.type === 'failure') return broken(outcome.message, authenticated);
  if (outcome.status !== 200) return broken(`the answer for the echo URL was ${outcome.status}, not 200`, null);
  const address = addressIn(outcome.body);
  if (address) return { ok: true, authenticated, address, error: null };
  return broken('the answer is not an address; the echo URL must give one as text or as {"ip": …}', null);
}

/** Always on a new connection, which is when a gateway chooses an exit. */
export async function probeExit(
  transport: Transport,
  { type }: Route,
  exit: Exit,
  echo: URL | undefined,
  sessionId?: string,
): Promise<ExitCheck> {
  const { outcome, durationMs } = await transport.send({
    url: echo ?? NOWHERE,
    method: 'GET',
    headers: { 'user-agent': `steadfetch/${VERSION}`, accept: '*/*', 'cache-control': 'no-cache' },
    exit,
    sessionId,
    fresh: true,
    repeatable: true,
    timeouts: type === 'api' ? { ...TIMEOUTS, ...API_DEFAULTS.timeouts } : TIMEOUTS,
    maxBodyBytes: 65_536,
    read: 'truncate',
    // The operator named this address, and no redirect is followed.
    allowPrivate: true,
  });
  return { exit: exit.id, ...findingOf(outcome, echo !== undefined), duration_ms: Math.round(durationMs) };
}
