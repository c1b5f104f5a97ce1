// https://help.scrapingbee.com/en/article/what-kind-of-headers-are-returned-by-the-api-17lh4xw/
import { type Headers, header } from '@steadfetch/core';
import type { NamedProvider } from './provider.ts';
import { asDigits } from './session-id.ts';
import { forwardable, reportedHeaders, statusIn, urlIn, usualCause } from './translation.ts';

const CONVERTING =
  /^(render_js|js_scenario|wait(_\w+)?|screenshot(_\w+)?|return_page_\w+|json_response|(ai_)?extract_rules|ai_\w+)$/;
/** The target's headers have the prefix `Spb-`, and so do these three of the API's own. */
const TARGET_HEADER = /^spb-(?!(?:cost|initial-status-code|resolved-url)$)/;

function targetStatus(status: number, headers: Headers): number | undefined {
  const initial = statusIn(header(headers, 'spb-initial-status-code'));
  if (initial === undefined) return status < 300 || status === 404 || status === 410 ? status : undefined;
  // The header has the first status of a chain of redirects, and the reply has the last, or 500 for a failure.
  if (initial >= 300 && initial < 400 && initial !== 304) return status === 500 ? undefined : status;
  return initial < 300 && status >= 400 ? undefined : initial;
}

export const scrapingbee: NamedProvider = {
  endpoint: 'https://app.scrapingbee.com/api/v1/',
  wrapsPage: false,
  costHeader: 'spb-cost',
  sessionFormat: asDigits,
  converting: CONVERTING,
  methods: () => ['GET', 'POST', 'PUT'],
  targetStatus,

  call({ url, method, headers, body }, params, key) {
    const { 'content-type': type } = headers;
    const prefixed = forwardable(headers).map(([name, value]) => [`spb-${name}`, value]);
    return {
      method,
      // The API renders by default, which costs five credits in place of one and cannot give a binary file.
      query: { render_js: 'false', forward_headers: 'true', ...params, url: url.href },
      headers: {
        ...Object.fromEntries(prefixed),
        ...(type && { 'content-type': type }),
        authorization: `Bearer ${key}`,
      },
      body,
    };
  },

  read(reply, params) {
    const status = targetStatus(reply.status, reply.headers);
    if (status === undefined) return usualCause(reply.status);
    const prefixed = Object.entries(reply.headers).filter(([name]) => TARGET_HEADER.test(name));
    const headers = reportedHeaders(prefixed.map(([name, value]) => [name.slice('spb-'.length), value]));
    // A page that was rendered or converted no longer has the target's type or charset.
    const converted = Object.entries(params).some(([name, value]) => CONVERTING.test(name) && !/^false$/i.test(value));
    if (converted || !headers['content-type']) headers['content-type'] = reply.headers['content-type'];
    return { ...reply, status, headers, url: urlIn(header(reply.headers, 'spb-resolved-url')) };
  },
};
