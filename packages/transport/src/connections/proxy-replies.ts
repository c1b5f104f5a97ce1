import { type Answer, type Failure, type FailureKind, header, type Reply } from '@steadfetch/core';
import { TransportError } from '../faults.ts';

type Meaning = [FailureKind, string];

export const HOST_LIMITED: Meaning = ['host_limited', 'it limits requests to this target for now'];
const REFUSED: Meaning = ['proxy_refused', 'it will not connect to this target'];

/** Bright Data's errors whose status alone would mislead (https://docs.brightdata.com/proxy-networks/errorCatalog). */
const BRIGHT_DATA: [RegExp, Meaning][] = [
  // A 402 or 502 about one target, method or country.
  [/bad_endpoint|policy_20(130|140|070)/, REFUSED],
  // A 429 about one domain, which need not make the route's other hosts wait.
  [/policy_2022[013]/, HOST_LIMITED],
  // A 502 about the account, and a 400 or 403 about the zone: every URL would meet them.
  [/client_10100/, ['proxy_auth', 'the zone has reached its usage limit']],
  [/client_10(06[0-3]|090)|policy_202[34]0/, ['proxy_auth', "check the zone's type, port, country and addresses"]],
  [/kyc_required|business_account_required/, ['proxy_auth', 'the account is not verified for this zone']],
];

/** Bright Data's and Oxylabs' proxies set these only on errors of their own. */
const ERROR_HEADERS = ['x-brd-err-code', 'x-brd-error', 'x-luminati-error', 'x-error-description'];

/** Bright Data writes a code as `client_10060` or as `client-10060`. This gives the first form. */
const withUnderscores = (text: string): string => text.replace(/\b(client|policy|peer|target)-(?=\d{5}\b)/g, '$1_');

/** What a paid proxy says of an error of its own. Empty for any other answer. */
const vendorError = ({ headers }: Answer): string => ERROR_HEADERS.flatMap((name) => headers[name] ?? []).join(' ');

function meaningOf(reply: Answer, phrase: string): Meaning {
  const { status, headers, body } = reply;
  const said = `${phrase} ${vendorError(reply)} ${headers['proxy-status']} ${body.toString('latin1', 0, 2048)}`;
  const known = BRIGHT_DATA.find(([code]) => code.test(withUnderscores(said)));
  if (known) return known[1];
  // tinyproxy answers 401 to a wrong password, and 500 when it cannot connect.
  if (status === 407 || status === 401) return ['proxy_auth', 'check its user name and password'];
  if (status === 402) return ['proxy_auth', "check the account's credit"];
  if (status === 429) return ['route_limited', "the account's limit is reached"];
  if (status === 408 || (status >= 500 && status !== 501)) return ['proxy_no_target', 'it cannot reach the target'];
  return REFUSED;
}

/** What it means that a proxy answered in the target's place. `phrase` is the text after the status. */
export function proxyRefusal(name: string, reply: Answer, sent: boolean, phrase = ''): TransportError {
  const [kind, meaning] = meaningOf(reply, phrase);
  const status = reply.status === 401 ? '401, in place of 407' : reply.status;
  const code = /\b(client|policy|peer|target)[_-]\d{5}\b/.exec(
    `${vendorError(reply)} ${reply.headers['proxy-status']}`,
  );
  const message = `${name} answered ${status}${code ? ` (${code[0]})` : ''}: ${meaning}`;
  return new TransportError(kind, message, sent && kind === 'proxy_no_target', reply);
}

const NEVER_CONNECTED =
  /dns_|destination_|connection_(refused|timeout)|request_denied|ERR_(CONNECT|DNS)_FAIL|ERR_ACCESS_DENIED|Unable to connect|target_400[01]1|peer_30030/i;

/** The proxy's own account of an error, where the answer is plainly not the target's. */
function ownError(answer: Answer): string | undefined {
  const { headers, body } = answer;
  if (vendorError(answer)) return vendorError(answer);
  if (answer.status === 402 && body.includes('bad_endpoint')) return 'bad_endpoint';
  if (header(headers, 'server')?.startsWith('tinyproxy')) return body.toString('latin1', 0, 2048);
  // Each hop appends itself to Proxy-Status, so only the last one is ours.
  const lastHop = String(headers['proxy-status'] ?? '')
    .match(/(?:"[^"]*"|[^,"])+/g)
    ?.at(-1);
  const isError = lastHop?.replace(/"[^"]*"/g, '').includes('error=');
  return header(headers, 'x-squid-error') ?? (isError ? lastHop : undefined);
}

/** For an http URL there is no tunnel, so the proxy's answers and the target's come the same way. */
export function judgeForwarded(name: string, answer: Answer): Reply {
  if (answer.status < 400) return answer;
  const account = answer.status === 407 ? '' : ownError(answer);
  if (account === undefined) return answer;
  return proxyRefusal(name, answer, answer.status >= 500 && !NEVER_CONNECTED.test(withUnderscores(account))).failure;
}

/** With no tunnel, a hang-up, silence or another protocol may be the middleman's own. Other exits settle that. */
export function doubtMiddleman(name: string, failed: Failure): Failure {
  if (failed.kind === 'reset' || failed.kind === 'silent') return { ...failed, kind: 'proxy_silent' };
  if (failed.kind !== 'bad_response' || !failed.message.includes('Expected HTTP/')) return failed;
  return { ...failed, kind: 'proxy_silent', message: `what ${name} answered is not HTTP; check its scheme` };
}
