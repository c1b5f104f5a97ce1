// The parts of the schema. Each `error` completes the sentence "KEY must be …".
import type { z } from 'zod';
import { zod } from '../libraries.ts';
import { showKey } from '../problems.ts';
import { headerValueProblem, sentHeaderProblem } from './values.ts';

type Check = (text: string) => string | undefined;
type Section<Shape extends z.ZodRawShape> = z.ZodType<z.output<z.ZodObject<Shape, z.core.$strict>>>;

const MAX_TEXT = 16_384;
const MAX_NAMES = 500;

export const flag = (): z.ZodBoolean => zod().boolean({ error: 'true or false' });

export const whole = (min: number, max: number): z.ZodInt =>
  zod()
    .int({ error: `a whole number from ${min} to ${max}` })
    .min(min)
    .max(max);

export const number = (min: number, max: number): z.ZodNumber =>
  zod()
    .number({ error: `a number from ${min} to ${max}` })
    .min(min)
    .max(max);

export const choice = <const Name extends string>(...names: Name[]): z.ZodType<Name> =>
  zod().enum(names, { error: names.join(' or ') });

export const text = (check?: Check, min = 1): z.ZodString =>
  zod()
    .string({ error: `text of ${min} to ${MAX_TEXT} characters (put quotes around a number, or what begins with "#")` })
    .min(min, { abort: true })
    .max(MAX_TEXT, { abort: true })
    .superRefine((value, context) => {
      const message = check?.(value);
      if (message) context.addIssue({ code: 'custom', message });
    });

export const list = <Item extends z.ZodType>(item: Item, example: string): z.ZodArray<Item> =>
  zod().array(item, { error: `a list, such as ${example}` });

export const texts = (check?: Check): z.ZodType<string | string[]> =>
  zod().union([text(check), zod().array(text(check))], {
    error: 'text or a list of texts, none empty (put quotes around a number, or what begins with "#")',
  });

/** In YAML, a key with nothing under it is null. */
const emptyIfNull = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  zod().preprocess((value) => (value === null ? {} : value), schema);

/** A map of known keys. The message for an unknown one is the list of those that are known. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): Section<Shape> {
  const keys = Object.keys(shape);
  const error = (issue: z.core.$ZodRawIssue): string =>
    issue.code === 'unrecognized_keys' ? keys.join(', ') : `a map, with keys such as ${keys.slice(0, 3).join(', ')}`;
  return emptyIfNull(zod().strictObject(shape, { error }));
}

type Optional<Shape extends z.ZodRawShape> = { [Key in keyof Shape]: z.ZodOptional<Shape[Key]> };

export const optional = <Shape extends z.ZodRawShape>(shape: Shape): Optional<Shape> =>
  zod().object(shape).partial().shape as Optional<Shape>;

/** A map of the user's own names, no two of which have the same `identity`. */
export function named<Value extends z.ZodType>(
  check: Check | undefined,
  value: Value,
  identity: (name: string) => string | null = (name) => name,
  max = MAX_NAMES,
): z.ZodType<Record<string, z.output<Value>>> {
  const record = zod().record(text(check), value, { error: 'a map of names to values' });
  return emptyIfNull(
    record.superRefine((values, context) => {
      if (Object.keys(values).length > max)
        context.addIssue({ code: 'custom', message: `may have at most ${max} names` });
      const seen = new Map<string | null, string>();
      for (const name of Object.keys(values)) {
        const earlier = seen.get(identity(name));
        if (earlier)
          context.addIssue({ code: 'custom', path: [name], message: `repeats "${showKey(earlier)}"; keep one` });
        seen.set(identity(name), name);
      }
    }),
  );
}

export const headers = (): z.ZodType<Record<string, string>> =>
  named(sentHeaderProblem, text(headerValueProblem, 0), (name) => name.toLowerCase());
