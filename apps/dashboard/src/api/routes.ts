import { parseExactly } from '@steadfetch/formats';
import type { Client } from '@steadfetch/sdk/client';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { HttpError } from '../failure.ts';
import { EXPORT, sendExport } from './export.ts';
import { LINKS, sendLinks } from './links.ts';
import { openApi } from './openapi.ts';
import { OPERATIONS } from './operations.ts';

/** Many clients name a type for a body that they leave empty. */
async function parseBody(_: FastifyRequest, text: string): Promise<unknown> {
  try {
    return text === '' ? undefined : parseExactly(text);
  } catch {
    // The parser's own message quotes the body, which may hold a credential.
    throw new HttpError(400, 'the body is not valid JSON');
  }
}

export function api(app: FastifyInstance, client: Client): void {
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'string' }, parseBody);
  app.get('/api/openapi.json', openApi);
  app.get<{ Params: { run: string } }>(EXPORT.path.replace('{run}', ':run'), ({ params, query }, reply) =>
    sendExport(client, params.run, query, reply),
  );
  app.get<{ Params: { run: string } }>(LINKS.path.replace('{run}', ':run'), ({ params, query }, reply) =>
    sendLinks(client, params.run, query, reply),
  );
  for (const { method, path, bodyLimit, answer } of OPERATIONS) {
    app.route<{ Params: { run?: string } }>({
      method,
      url: path.replace('{run}', ':run'),
      bodyLimit,
      handler: ({ params, query, body }) => {
        // Ignored, `retry?host=x` would retry every host.
        if (method === 'POST' && Object.keys(query as object).length > 0)
          throw new HttpError(400, 'a POST takes its fields in a JSON body, not in the address');
        return answer(client, params.run ?? '', method === 'GET' ? query : (body ?? {}));
      },
    });
  }
}
