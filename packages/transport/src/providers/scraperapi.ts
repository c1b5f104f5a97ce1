// https://docs.scraperapi.com/responses-and-formats/api-status-codes
import { type Headers, header } from '@steadfetch/core';
import type { NamedProvider } from './provider.ts';
import { asDigits } from './session-id.ts';
import { isOn, statusIn, urlIn, usualCause } from './translation.ts';

function targetStatus(status: number, headers: Headers): number | undefined {
  const stated = statusIn(header(headers, 'sa-statuscode'));
  // An error beside a stated success means that the API rejected the page, as it does a captcha.
  if (stated) return stated < 300 && status >= 400 ? undefined : stated;
  return status < 400 || status === 404 || status === 410 ? status : undefined;
}

export const scraperapi: NamedProvider = {
  endpoint: 'https://api.scraperapi.com/',
  wrapsPage: false,
  costHeader: 'sa-credit-cost',
  sessionFormat: asDigits,
  converting: /^(render|wait_for_selector|screenshot|autoparse|output_format)$/,
  methods: () => ['GET', 'POST', 'PUT'],
  targetStatus,
  // A policy that sets keep_headers to false has chosen to do without its headers.
  discardsHeaders: ({ ultra_premium, keep_headers = 'true' }) =>
    isOn(ultra_premium) && isOn(keep_headers) ? { param: 'ultra_premium' } : undefined,

  // The docs ask for `url` to come after every other parameter.
  call: ({ url, method, headers, body }, params, key) => ({
    method,
    query: { api_key: key, keep_headers: 'true', ...params, url: url.href },
    headers,
    body,
  }),

  read(reply) {
    const status = targetStatus(reply.status, reply.headers);
    if (status !== undefined) return { ...reply, status, url: urlIn(header(reply.headers, 'sa-final-url')) };
    // A 403 is about the account, unless it speaks of the target alone. One URL must not block a whole run.
    const words = reply.body.toString();
    const aboutTarget = /this (url|domain|site)/i.test(words) && !/credit/i.test(words);
    return reply.status === 403 && aboutTarget ? 'forbidden_target' : usualCause(reply.status);
  },
};
