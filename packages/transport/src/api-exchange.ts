import type { Headers } from '@steadfetch/core';
import { type Api, apiUrl, judgeApiAnswer, statedCost, targetStatus } from './api.ts';
import type { Exchange, Request } from './request.ts';
import { Exit } from './routes.ts';
import { withoutSecrets } from './secrets.ts';

/** Asks a scraping API for a page. `send` makes an ordinary request, which here goes to the API's endpoint. */
export async function sendThroughApi(
  request: Request,
  api: Api,
  send: (call: Request) => Promise<Exchange>,
): Promise<Exchange> {
  const { method, body, exit, sessionId, fresh, repeatable, timeouts, maxBodyBytes, read, signal, hold } = request;
  const url = apiUrl(api, request.url);
  const headers: Record<string, string> = { ...request.headers, host: url.host };
  if (url.username || url.password) delete headers.authorization;
  let cost: number | undefined;
  const statusOf = (status: number, replied: Headers): number => {
    cost = statedCost(api, replied);
    return targetStatus(api, replied) ?? status;
  };
  const exchange = await send({
    ...{ method, body, exit, sessionId, fresh, repeatable, timeouts, maxBodyBytes, read, signal, hold },
    url,
    headers: { ...headers, ...api.headers },
    allowPrivate: true,
    statusOf,
  });
  const { outcome, bytesSent, bytesReceived } = exchange;
  const judged = outcome.type === 'answer' ? judgeApiAnswer(api, `the API ${exit.id}`, outcome) : outcome;
  return {
    ...exchange,
    outcome: withoutSecrets(judged, api.secrets),
    cost: cost === undefined ? exchange.cost : cost + ((bytesSent + bytesReceived) / 1e9) * Exit.wayOf(exit).costPerGb,
  };
}
