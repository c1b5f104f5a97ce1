import { type CustomApi, header } from '@steadfetch/core';
import type { Provider } from './provider.ts';
import { statusIn } from './translation.ts';

/** An API that the policy describes: it takes the URL in its query, and answers with the page. */
export function customProvider(definition: CustomApi): Provider {
  const statusHeader = definition.status_header?.toLowerCase();
  const targetStatus: NonNullable<Provider['targetStatus']> = (_, headers) =>
    statusHeader ? statusIn(header(headers, statusHeader)) : undefined;
  return {
    wrapsPage: false,
    costHeader: definition.cost_header?.toLowerCase(),
    targetStatus,

    call: ({ url, method, headers, body }, params) => ({
      method,
      query: { ...params, [definition.url_param ?? 'url']: url.href },
      headers,
      body,
    }),

    read(reply) {
      const status = targetStatus(reply.status, reply.headers);
      if (status !== undefined) return { ...reply, status };
      if (reply.status === 401) return 'key';
      if (reply.status === 402) return 'credit';
      if (reply.status === 429) return 'limit';
      return reply.status >= 500 && statusHeader ? 'no_target' : reply;
    },
  };
}
