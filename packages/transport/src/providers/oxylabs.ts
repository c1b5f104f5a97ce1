// https://developers.oxylabs.io/products/web-scraper-api/response-codes
import { type Headers, header, type Json, type JsonObject } from '@steadfetch/core';
import type { NamedProvider, PageRequest } from './provider.ts';
import {
  cookiePairs,
  forwardable,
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

/** A 429 for one domain says "Access to shop.example has been limited to 1 req/s due to a low success rate". */
const DOMAIN_LIMIT = /access to \S+ has been limited|low success rate/i;

/** The API takes the details of a request as a list of keys and values. The policy's entries replace ours. */
function contextOf({ method, headers, body }: PageRequest, given: Json | undefined): Json {
  const { cookie, ...others } = Object.fromEntries(forwardable(headers));
  const cookies = cookiePairs(cookie).map(([key, value]) => ({ key, value }));
  const context = {
    force_headers: true,
    headers: others,
    ...(cookies.length > 0 && { force_cookies: true, cookies }),
    ...(method !== 'GET' && { http_method: method.toLowerCase() }),
    ...(body?.length && { content: Buffer.from(body).toString('base64') }),
    ...Object.fromEntries(objectsIn(given).map(({ key, value }) => [key, value])),
  };
  return Object.entries<Json>(context).map(([key, value]) => ({ key, value }));
}

/** The headers are one JSON object, which cannot hold two Set-Cookie lines, so cookies come in a list of their own. */
function headersOf({ headers, cookies }: JsonObject): Headers {
  const lines = objectsIn(cookies).map(
    ({ key, value, domain, path }) => `${key}=${value}; Path=${path || '/'}${domain ? `; Domain=${domain}` : ''}`,
  );
  return { ...reportedHeaders(Object.entries(objectIn(headers))), ...(lines.length > 0 && { 'set-cookie': lines }) };
}

const isBase64 = (text: string): boolean => text.length % 4 === 0 && !/[^A-Za-z\d+/=]/.test(text);

/** Base64 holds the target's own bytes. What the API has parsed or converted comes as JSON or as text. */
function contentOf(content: Json, type = UTF8_HTML): { body: Buffer; type: string } {
  if (typeof content !== 'string') return { body: Buffer.from(JSON.stringify(content)), type: 'application/json' };
  if (isBase64(content)) return { body: Buffer.from(content, 'base64'), type };
  return { body: Buffer.from(content), type: `${type.split(';')[0]}; charset=utf-8` };
}

export const oxylabs: NamedProvider = {
  endpoint: 'https://realtime.oxylabs.io/v1/queries',
  wrapsPage: true,
  converting: /^(source|render|browser_instructions|parse|parser_\w+|parsing_instructions|markdown|xhr)$/,
  methods: () => ['GET', 'POST'],

  call(page, params, key) {
    const { context, ...others } = jsonParams(params);
    const fields = {
      source: 'universal',
      content_encoding: 'base64',
      ...others,
      context: contextOf(page, context),
      url: page.url.href,
    };
    return jsonCall(fields, key);
  },

  read(reply, params) {
    if (reply.status === 204) return 'no_target';
    if (reply.status === 429 && DOMAIN_LIMIT.test(reply.body.toString())) return 'host_limit';
    if (reply.status !== 200) return usualCause(reply.status);
    const [result] = objectsIn(objectIn(parseJson(reply.body)).results);
    if (!result) return 'unreadable';
    // A job that failed has a code of the API's own here: 612 or 613.
    const status = statusIn(result.status_code);
    if (status === undefined) return 'no_target';
    const headers = headersOf(objectIn(result._response ?? result));
    const sourceType = params.render ? { png: 'image/png' }[params.render] : header(headers, 'content-type');
    const { body, type } = contentOf(result.content ?? '', sourceType);
    return { type: 'answer', status, headers: { ...headers, 'content-type': type }, body, url: result.url?.toString() };
  },
};
