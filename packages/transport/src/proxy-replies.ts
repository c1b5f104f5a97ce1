import { type Answer, type Failure, type FailureKind, header, type Outcome } from '@steadfetch/core';
import { Fault } from './faults.ts';

function meaningOf(status: number): [FailureKind, string] {
  // tinyproxy answers 401 to a wrong password, and 500 when it cannot connect.
  if (status === 407 || status === 401) return ['proxy_auth', 'check its user name and password'];
  if (status === 402) return ['proxy_auth', "check the account's credit"];
  if (status === 429) return ['route_limited', "the account's limit is reached"];
  if (status === 408 || (status >= 500 && status !== 501)) return ['proxy_no_target', 'it cannot reach the target'];
  return ['proxy_refused', 'it will not connect to this target'];
}

/** What it means that a proxy answered in the target's place. */
export function proxyRefusal(name: string, reply: Answer, sent: boolean, phrase = ''): Fault {
  const [kind, meaning] = meaningOf(phrase.includes('bad_endpoint') ? 403 : reply.status);
  const status = reply.status === 401 ? '401, in place of 407' : reply.status;
  return new Fault(kind, `${name} answered ${status}: ${meaning}`, sent, reply);
}

const NEVER_CONNECTED =
  /dns_|destination_|connection_(refused|timeout)|request_denied|ERR_(CONNECT|DNS)_FAIL|ERR_ACCESS_DENIED|Unable to connect/i;

/** The proxy's own account of an error, where the answer is plainly not the target's. */
function ownError({ headers, body }: Answer): string | undefined {
  if (header(headers, 'server')?.startsWith('tinyproxy')) return body.toString('latin1', 0, 2048);
  // Each hop appends itself to Proxy-Status, so only the last one is ours.
  const lastHop = String(headers['proxy-status'] ?? '')
    .replace(/"[^"]*"/g, '')
    .split(',')
    .at(-1);
  return header(headers, 'x-squid-error') ?? (lastHop?.includes('error=') ? lastHop : undefined);
}

/** For an http URL there is no tunnel, so the proxy's answers and the target's come the same way. */
export function judgeForwarded(name: string, answer: Answer): Outcome {
  if (answer.status < 400) return answer;
  const account = answer.status === 407 ? '' : ownError(answer);
  if (account === undefined) return answer;
  return proxyRefusal(name, answer, answer.status >= 500 && !NEVER_CONNECTED.test(account)).failure;
}

/** With no tunnel, a hang-up, silence or another protocol may be the middleman's own. Other exits settle that. */
export function doubtMiddleman(name: string, failed: Failure): Failure {
  if (failed.kind === 'reset' || failed.kind === 'silent') return { ...failed, kind: 'proxy_silent' };
  if (failed.kind !== 'bad_response' || !failed.message.includes('Expected HTTP/')) return failed;
  return { ...failed, kind: 'proxy_silent', message: `what ${name} answered is not HTTP; check its scheme` };
}
