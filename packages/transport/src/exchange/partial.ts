import { type Answer, failure, header, type Reply } from '@steadfetch/core';
import type { Request } from '../request.ts';

/** Some caches answer 206 with a range that is the whole body, as in `bytes 0-999/1000`. */
function coversAll({ headers, body, large }: Answer, { read }: Request): boolean {
  const [, last, total] = /^bytes[ =]0-(\d+)\/(\d+)$/i.exec(header(headers, 'content-range') ?? '') ?? [];
  const isAsSent = read === 'whole' && !headers['content-encoding'];
  return Number(last) + 1 === Number(total) && (!isAsSent || (large?.size ?? body.length) === Number(total));
}

/** Turns a 206 into a cut-off body, unless the request asked for a range or wanted no body. */
export function rejectUnaskedPart(reply: Reply, request: Request): Reply {
  if (reply.type !== 'answer' || reply.status !== 206) return reply;
  const wantsBody = request.method !== 'HEAD' && request.read !== 'head';
  if (!wantsBody || 'range' in request.headers || coversAll(reply, request)) return reply;
  const message = `${request.url.host} sent only a part of the body (HTTP 206); to accept a part, send a Range header`;
  return { ...failure('cut_off', message, true), reply };
}
