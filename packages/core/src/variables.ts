import { UsageError } from './errors.ts';

export type Environment = Record<string, string | undefined>;

export const VARIABLE = /\$\{([A-Za-z_][A-Za-z0-9_]*)\}/g;

/** The process that makes a request lacks something that the policy names. The run is blocked until it has it. */
export class UnusableError extends UsageError {
  /** Set where it is a route that cannot be used. */
  route?: string;
}

/** Replaces each `${NAME}`. The result may hold a credential, so it is never stored or logged. */
export const expand = (text: string, env: Environment): string =>
  text.replace(VARIABLE, (_, name: string) => {
    const value = env[name];
    if (value) return value;
    throw new UnusableError(`${name} is not set where the requests are made; set it there`);
  });

export const expandAll = (values: Record<string, string>, env: Environment): Record<string, string> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value, env)]));

/** Headers by lower-case name. A secret that is mounted as a file often ends in a line break, which is dropped. */
export const expandHeaders = (headers: Record<string, string>, env: Environment): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers).map(([name, template]) => {
      const value = expand(template, env).trim();
      if (/^[\t\x20-\x7e\x80-\xff]*$/.test(value)) return [name.toLowerCase(), value];
      const names = [...template.matchAll(VARIABLE)].map(([, variable]) => variable).join(' or ');
      throw new UnusableError(`${names} holds a line break or another character that the header ${name} cannot carry`);
    }),
  );

/** The values of the variables that these templates name. Each may be a credential. */
export const variablesIn = (templates: Record<string, string>, env: Environment): string[] =>
  [...Object.values(templates).join().matchAll(VARIABLE)].map(([, name]) => env[name as string] ?? '');
