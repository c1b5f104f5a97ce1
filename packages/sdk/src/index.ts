// The published library.
export type {
  Cause,
  ErrorCode,
  Evidence,
  Json,
  JsonObject,
  Layer,
  Log,
  Policy,
  Reason,
  Result,
  ResultState,
  RunState,
  Status,
  Target,
  UrlRecord,
  Waiting,
} from '@steadfetch/policy';
export { InputError, NotFoundError, PolicyError, ServiceError, SteadfetchError, UsageError } from '@steadfetch/policy';
export type * from './api.ts';
export { connect } from './connect.ts';
export { loadPolicy } from './policy-file.ts';
