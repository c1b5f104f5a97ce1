export type ErrorCode = 'usage' | 'input' | 'policy' | 'not_found' | 'unavailable' | 'timeout';

/** An error that a user can mend. Its message names the cause and the fix, and holds no credential. */
export class SteadfetchError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** An argument, an option or the environment is wrong. */
export class UsageError extends SteadfetchError {
  constructor(message: string, options?: ErrorOptions) {
    super('usage', message, options);
  }
}

/** A list cannot be read, or holds no URL. */
export class InputError extends SteadfetchError {
  constructor(message: string, options?: ErrorOptions) {
    super('input', message, options);
  }
}

/** A policy does not validate. The message has one line for each problem. */
export class PolicyError extends SteadfetchError {
  constructor(message: string, options?: ErrorOptions) {
    super('policy', message, options);
  }
}

/** There is no run, route or URL of that name. */
export class NotFoundError extends SteadfetchError {
  constructor(message: string, options?: ErrorOptions) {
    super('not_found', message, options);
  }
}

/** Redis, Postgres or a program that is needed cannot be used. Nothing was lost. */
export class ServiceError extends SteadfetchError {
  constructor(message: string, options?: ErrorOptions) {
    super('unavailable', message, options);
  }
}

/** One page did not come in the time that its caller allowed, and has been cancelled. */
export class TimeoutError extends SteadfetchError {
  constructor(message: string, options?: ErrorOptions) {
    super('timeout', message, options);
  }
}

/** Postgres is up, and refused one statement: by a trigger, a constraint or a time limit. Others may still succeed. */
export class RefusedError extends ServiceError {
  constructor(
    message: string,
    /** What Postgres said. */
    readonly refusal: string,
  ) {
    super(message);
  }
}

/** Another release has upgraded the database. Waiting does not help, so it is no `ServiceError`. */
export class OutdatedError extends SteadfetchError {
  constructor(message: string, options?: ErrorOptions) {
    super('unavailable', message, options);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
