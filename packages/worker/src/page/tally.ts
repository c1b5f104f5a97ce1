import { isBlank } from '@steadfetch/content';
import type { JsonObject, Settings } from '@steadfetch/core';
import type { Tally } from '@steadfetch/store';
import type { Hooks } from './hooks.ts';
import { isEmpty } from './reading/content.ts';

/** A parser may use the page's own text as keys. Only this many fields are counted, with names up to this long. */
const MOST_FIELDS = 100;
const LONGEST_NAME = 200;

/** What a page adds to its run's counts: which fields it has, and which of the worker's own hooks made it. */
export function tallyOf(
  data: JsonObject | null,
  settings: Settings,
  { reader, browse }: Pick<Hooks, 'reader' | 'browse'>,
): Tally | undefined {
  const ownRules = settings.parser !== null || !isEmpty(settings.extract);
  const hook = {
    ...(reader.usesExtractHook(settings) && { extract: ownRules }),
    ...(browse && settings.render && { browse: ownRules }),
  };
  if (data === null && isEmpty(hook)) return undefined;
  const fields = Object.entries(data ?? {}).filter(([name]) => name.length <= LONGEST_NAME);
  const field = Object.fromEntries(fields.slice(0, MOST_FIELDS).map(([name, value]) => [name, !isBlank(value)]));
  return isEmpty(hook) ? { field } : { field, hook };
}
