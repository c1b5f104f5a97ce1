import { constants } from 'node:buffer';
import { BUILT_IN, failure, type Headers, header, type Reply } from '@steadfetch/core';
import { EVIDENCE_BYTES, tooLarge } from '../body/body.ts';
import type { ApiAnswer, Params, Provider } from '../providers/provider.ts';
import { fillSession, newSessionId } from '../providers/session-id.ts';
import { type Exchange, type Request, unsent } from '../request.ts';
import type { Api } from '../routes/api.ts';
import { Exit } from '../routes/routes.ts';
import { withoutSecrets } from '../secrets.ts';
import { apiRefusal } from './api-refusals.ts';

/** The API's own status and headers. */
interface Head {
  status: number;
  headers: Headers;
}

const filled = (values: [string, string][], id: string, { sessionFormat }: Provider): Params =>
  Object.fromEntries(values.map(([name, value]) => [name, fillSession(value, id, sessionFormat)]));

/** robots.txt must come as the site wrote it, and rendering it would cost more. */
function paramsFor({ url }: Request, { params, provider }: Api, id: string): Params {
  const unwanted = url.pathname === '/robots.txt' ? provider.converting : undefined;
  const wanted = Object.entries(params).filter(([name]) => !unwanted?.test(name));
  return filled(wanted, id, provider);
}

/** These describe the client or save a download, so the page is the same page without them. */
const DISPENSABLE =
  /^(user-agent|accept(-encoding)?|content-type|referer|origin|if-none-match|if-modified-since|cache-control|pragma|upgrade-insecure-requests|sec-.*|signature.*)$/;

/** Says which header the API would discard, if any. Without a cookie or a token, the site would send another page. */
function lostHeader({ headers, url }: Request, provider: Provider, params: Params): string | undefined {
  const discards = provider.discardsHeaders?.(params);
  if (!discards || url.pathname === '/robots.txt') return undefined;
  const lost = Object.keys(headers).find((name) => !DISPENSABLE.test(name) && !discards.except?.test(name));
  return lost && `would discard the header ${lost} under ${discards.param}; remove that header or that parameter`;
}

/** JSON spends up to six bytes on one of the page's, as in `\u003c`, and holds the page's headers too. */
function wrappedLimit({ read, maxBodyBytes }: Request): number {
  const page = read === 'whole' ? maxBodyBytes : Math.max(maxBodyBytes, BUILT_IN.max_body_bytes);
  return Math.min(6 * page + 2 ** 20, constants.MAX_STRING_LENGTH);
}

/** The request for the API's endpoint. Its fields are picked by name, since the target's TLS settings must not apply. */
function callOf(request: Request, api: Api, params: Params, id: string): Request {
  const { exit, sessionId, fresh, repeatable, timeouts, signal, hold } = request;
  const { provider } = api;
  const { query, headers: own, method, body } = provider.call(request, params, api.key);
  const url = new URL(fillSession(api.endpoint.href, id, provider.sessionFormat));
  for (const [name, value] of Object.entries(query ?? {})) url.searchParams.set(name, value);
  const headers: Record<string, string> = { ...own, host: url.host };
  // A login in the endpoint's URL comes before the target's.
  if (url.username || url.password) delete headers.authorization;
  return {
    ...{ url, method, body, exit, sessionId, fresh, repeatable, timeouts, signal, hold },
    headers: { ...headers, ...filled(Object.entries(api.headers), id, provider) },
    allowPrivate: true,
    read: provider.wrapsPage ? 'whole' : request.read,
    maxBodyBytes: provider.wrapsPage ? wrappedLimit(request) : request.maxBodyBytes,
  };
}

/** Applies the request's limits to a page that was taken out of JSON, as they apply to one that is read directly. */
function limited({ truncated, ...page }: ApiAnswer, { read, maxBodyBytes }: Request, name: string): Reply {
  const most = page.status >= 300 ? EVIDENCE_BYTES : { whole: Infinity, truncate: maxBodyBytes, head: 0 }[read];
  const body = page.body.subarray(0, most);
  if (page.status < 300 && body.length > maxBodyBytes) return tooLarge(maxBodyBytes).failure;
  if (!truncated || most <= page.body.length) return { ...page, body };
  return failure('too_large', `${name} cut the body at its limit of ${body.length} bytes; use another route`, true);
}

/** Keeps the URL that the API reports only if it is a web address, and another than the one asked for. */
function withFinalUrl({ url: reported, ...page }: ApiAnswer, asked: URL): ApiAnswer {
  const url = reported ? URL.parse(reported, asked.href) : null;
  const moved = url && /^https?:$/.test(url.protocol) && url.href.split('#')[0] !== asked.href.split('#')[0];
  return moved ? { ...page, url: url.href } : page;
}

/** A named provider states credits, each at `cost_per_request`, and does not charge for its own refusals. */
function priceOf({ provider, key }: Api, head: Head, refused: boolean, perRequest: number): number {
  const stated = Number.parseFloat((provider.costHeader && header(head.headers, provider.costHeader)) ?? '');
  if (Number.isFinite(stated) && stated >= 0) return key ? stated * (perRequest || 1) : stated;
  return key && refused ? 0 : perRequest;
}

/** Asks a scraping API for a page. `send` makes an ordinary request, which here goes to the API's endpoint. */
export async function sendThroughApi(
  asked: Request,
  api: Api,
  send: (call: Request) => Promise<Exchange>,
): Promise<Exchange> {
  const { provider } = api;
  const name = `the API ${asked.exit.id}`;
  const id = asked.sessionId ?? newSessionId();
  const params = paramsFor(asked, api, id);
  const methods = provider.methods?.(params) ?? [asked.method];
  const asGet = asked.method === 'HEAD' && !methods.includes('HEAD');
  const request: Request = asGet ? { ...asked, method: 'GET', read: 'head' } : asked;
  const obstacle = methods.includes(request.method)
    ? lostHeader(request, provider, params)
    : `can send only ${methods.join(', ')}; use another route for a ${request.method}`;
  if (obstacle) return unsent(failure('proxy_refused', `${name} ${obstacle}`, false));

  let head: Head | undefined;
  const exchange = await send({
    ...callOf(request, api, params, id),
    statusOf(status, headers) {
      head = { status, headers };
      return provider.targetStatus?.(status, headers) ?? status;
    },
  });

  let { outcome, cost } = exchange;
  let refused = false;
  if (outcome.type === 'answer') {
    const reply = { ...outcome, ...head };
    const page = provider.read(reply, params);
    refused = typeof page === 'string';
    outcome = typeof page === 'string' ? apiRefusal(page, reply, api, name) : withFinalUrl(page, request.url);
    if (provider.wrapsPage && outcome.type === 'answer') outcome = limited(outcome, request, name);
  } else if (outcome.kind === 'too_large') {
    outcome = tooLarge(request.maxBodyBytes).failure;
  }
  if (head) {
    const { costPerGb, costPerRequest } = Exit.settingsOf(request.exit);
    const bytes = exchange.bytesSent + exchange.bytesReceived;
    cost = priceOf(api, head, refused, costPerRequest) + (bytes / 1e9) * costPerGb;
  }
  return { ...exchange, outcome: withoutSecrets(outcome, api.secrets), cost };
}
