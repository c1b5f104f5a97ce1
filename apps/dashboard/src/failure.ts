import { type ErrorCode, messageOf, SteadfetchError } from '@steadfetch/core';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';

export class HttpError extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message);
  }
}

const STATUSES: Record<ErrorCode, number> = {
  usage: 400,
  input: 400,
  policy: 400,
  not_found: 404,
  unavailable: 503,
  timeout: 504,
};

/** What a caller is told of an error. A bug's own words stay in the log. */
export function failureOf(error: unknown, request: FastifyRequest): { status: number; message: string } {
  if (error instanceof SteadfetchError) return { status: STATUSES[error.code], message: error.message };
  const { statusCode: status = 500, message } = error as Partial<HttpError> & Error;
  if (status === 413)
    return {
      status,
      message: `the body is over the limit of ${request.routeOptions.bodyLimit} bytes; send it in parts`,
    };
  if (status === 415) return { status, message: 'send JSON, with the header Content-Type: application/json' };
  return status < 500
    ? { status, message }
    : { status: 500, message: "this is a bug; the dashboard's log shows where" };
}

/** What `work` gives, or the cause if it refuses what a user typed, so that a page can show that beside its form. */
export async function orRefusal<Value>(
  work: () => Promise<Value>,
): Promise<{ value: Value; refusal?: undefined } | { value?: undefined; refusal: string }> {
  try {
    return { value: await work() };
  } catch (error) {
    const status =
      error instanceof SteadfetchError ? STATUSES[error.code] : error instanceof HttpError && error.statusCode;
    if (status !== 400) throw error;
    return { refusal: messageOf(error) };
  }
}

/** Refuses with 400, naming the field. */
export function parsed<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.slice(0, 5).map(({ path, message }) => [...path, message].join(': '));
  throw new HttpError(400, problems.join('; ').slice(0, 1000));
}

export const acceptsHtml = (request: FastifyRequest): boolean => request.headers.accept?.includes('text/html') ?? false;
