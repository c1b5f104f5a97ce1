// https://docs.zyte.com/zyte-api/usage/errors.html
import type { Answer, JsonObject } from '@steadfetch/core';
import type { Cause, NamedProvider, PageRequest } from './provider.ts';
import { asUuid } from './session-id.ts';
import {
  cookiePairs,
  forwardable,
  isOn,
  jsonCall,
  jsonParams,
  objectIn,
  objectsIn,
  parseJson,
  reportedHeaders,
  statusIn,
  UTF8_HTML,
  usualCause,
} from './translation.ts';

const OWN_CAUSES: Record<number, Cause> = { 421: 'unknown_host', 451: 'forbidden_target', 503: 'limit' };

function causeOf({ status, body }: Answer): Cause {
  const aboutHost = status === 429 && /domain-limit/.test(String(objectIn(parseJson(body)).type));
  return aboutHost ? 'host_limit' : (OWN_CAUSES[status] ?? usualCause(status));
}

/** Zyte cuts a body at "10 MB" and does not say so (https://docs.zyte.com/zyte-api/faq.html). That may be either size. */
const SIZE_LIMITS = [10_000_000, 10 * 2 ** 20];

function isTruncated({ length }: Buffer, statedLength: number, rendered: string | undefined): boolean {
  // Text may be cut by characters, or up to three bytes early so that none is split.
  if (rendered) return SIZE_LIMITS.some((limit) => rendered.length === limit || Math.abs(limit - length) <= 3);
  return SIZE_LIMITS.includes(length) && statedLength !== length;
}

/** Zyte refuses these fields beside `browserHtml`. */
function httpFields({ method, headers, body }: PageRequest): JsonObject {
  const custom = forwardable(headers).filter(([name]) => name !== 'cookie');
  return {
    httpResponseBody: true,
    customHttpRequestHeaders: custom.map(([name, value]) => ({ name, value })),
    ...(method !== 'GET' && { httpRequestMethod: method }),
    ...(body?.length && { httpRequestBody: Buffer.from(body).toString('base64') }),
  };
}

export const zyte: NamedProvider = {
  endpoint: 'https://api.zyte.com/v1/extract',
  wrapsPage: true,
  sessionFormat: asUuid,
  converting: /^(browserHtml|javascript|actions|screenshot(Options)?|viewport|networkCapture|requestHeaders)$/,
  methods: (params) =>
    isOn(params.browserHtml) ? ['GET'] : ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS', 'TRACE'],

  discardsHeaders: (params) =>
    isOn(params.browserHtml) ? { param: 'browserHtml', except: /^(cookie|accept-language)$/ } : undefined,

  call(page, params, key) {
    const { referer, cookie } = page.headers;
    const cookies = cookiePairs(cookie).map(([name, value]) => ({ name, value, domain: page.url.hostname }));
    const fields = {
      httpResponseHeaders: true,
      ...(isOn(params.browserHtml) ? referer && { requestHeaders: { referer } } : httpFields(page)),
      ...(cookies.length > 0 && { requestCookies: cookies }),
      ...jsonParams(params),
      url: page.url.href,
    };
    return jsonCall(fields, `${key}:`);
  },

  read(reply) {
    if (reply.status !== 200) return causeOf(reply);
    const { url, statusCode, httpResponseBody, httpResponseHeaders, browserHtml } = objectIn(parseJson(reply.body));
    const content = browserHtml ?? httpResponseBody;
    // An answer with no body, such as a 304, has only its status.
    const status = statusIn(statusCode ?? (typeof content === 'string' && 200));
    if (status === undefined) return 'unreadable';
    const pairs = objectsIn(httpResponseHeaders).map(({ name, value }): [unknown, unknown] => [name, value]);
    const headers = reportedHeaders(pairs);
    if (browserHtml) headers['content-type'] = UTF8_HTML;
    const body = Buffer.from(String(content ?? ''), browserHtml ? 'utf8' : 'base64');
    const statedLength = Number(pairs.find(([name]) => /^content-length$/i.test(String(name)))?.[1]);
    const truncated = isTruncated(body, statedLength, browserHtml?.toString());
    return { type: 'answer', status, headers, body, url: url?.toString(), truncated };
  },
};
