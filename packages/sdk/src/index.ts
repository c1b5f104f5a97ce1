// The published library.

export { loadPolicy } from '@steadfetch/config';
export type {
  Cause,
  Change,
  ErrorCode,
  Evidence,
  Extraction,
  Json,
  JsonObject,
  Layer,
  Log,
  ParserPage as Page,
  Policy,
  Reason,
  Result,
  ResultState,
  RunProblem,
  RunState,
  Status,
  Target,
  UrlRecord,
  Waiting,
} from '@steadfetch/core';
export {
  InputError,
  NotFoundError,
  PolicyError,
  ServiceError,
  SteadfetchError,
  TimeoutError,
  UsageError,
} from '@steadfetch/core';
export type * from './api.ts';
export { connect } from './connect.ts';
