export interface Check {
  name: string;
  /** `warn` works, but not in every case. `skip` could not be checked, or is not needed. */
  state: 'ok' | 'warn' | 'fail' | 'skip';
  detail: string;
  fix: string | null;
}

export const check = (name: string, state: Check['state'], detail: string, fix: string | null = null): Check => ({
  name,
  state,
  detail,
  fix,
});

/** The message of a `SteadfetchError` gives the cause, and after a semicolon or a full stop the fix. */
export function failed(name: string, message: string): Check {
  const [, cause = message, fix = null] =
    /^(.*?)(?:\. (?=Check|Upgrade|Make)|; (?=set|run|see|allow|add|write|percent))(.*)$/s.exec(message) ?? [];
  return check(name, 'fail', cause, fix);
}

export const isOlder = (version: string, than: string): boolean =>
  version.localeCompare(than, 'en', { numeric: true }) < 0;
