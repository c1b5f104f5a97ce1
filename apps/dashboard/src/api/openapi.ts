import { VERSION } from '@steadfetch/core';
import { z } from 'zod';
import { EXPORT } from './export.ts';
import { LINKS } from './links.ts';
import { OPERATIONS, type Operation } from './operations.ts';
import { error } from './schemas.ts';

function schemaOf(type: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...schema } = z.toJSONSchema(type, { io: 'input' });
  return schema;
}

const json = (type: z.ZodType): object => ({ content: { 'application/json': { schema: schemaOf(type) } } });

const download = (types: string[]): object => ({ content: Object.fromEntries(types.map((type) => [type, {}])) });

function described({ id, method, path, summary, input, output }: Operation | typeof EXPORT | typeof LINKS): object {
  const run = path.includes('{run}') ? [{ name: 'run', in: 'path', required: true, schema: { type: 'string' } }] : [];
  const query = Object.entries(method === 'GET' ? (schemaOf(input).properties ?? {}) : {});
  return {
    operationId: id,
    summary,
    parameters: [...run, ...query.map(([name, schema]) => ({ name, in: 'query', schema }))],
    requestBody: method === 'POST' ? { required: !input.safeParse({}).success, ...json(input) } : undefined,
    responses: {
      200: { description: 'Done.', ...(Array.isArray(output) ? download(output) : json(output)) },
      default: {
        description:
          'Refused (400, 401, 403, 404, 413, 415), a service is down (503), or one page took too long (504).',
        ...json(error),
      },
    },
  };
}

export function openApi(): object {
  const paths: Record<string, object> = {};
  for (const operation of [...OPERATIONS, EXPORT, LINKS])
    paths[operation.path] = { ...paths[operation.path], [operation.method.toLowerCase()]: described(operation) };
  return {
    openapi: '3.1.0',
    info: { title: 'steadfetch', version: VERSION },
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer', description: 'STEADFETCH_TOKEN' } } },
    paths,
  };
}
