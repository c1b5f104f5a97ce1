// The policy's rules for pages would reject an image, or not keep it. So a URL that `as: file` added is spared those.
import { isDeepStrictEqual } from 'node:util';
import type { Rules } from '@steadfetch/config';
import { hostOf, type Settings } from '@steadfetch/core';
import type { Claim } from '@steadfetch/store';

/** These read a document too, such as a PDF that a page names. */
const WHOLE_TEXT = /^\s*::(markdown|article)\s*$/;

const derived = new WeakMap<Settings, WeakMap<Settings, Settings>>();

/** `own` without what it shares with `pages`, the settings that were written for the page that named the file. */
function withoutPageRules(own: Settings, pages: Settings[]): Settings {
  const isOwn = (valueIn: (settings: Settings) => unknown): boolean =>
    !pages.some((page) => isDeepStrictEqual(valueIn(page), valueIn(own)));
  const ownOf = <Group extends 'expect' | 'extract'>(group: Group, keeps?: RegExp): Settings[Group] =>
    Object.fromEntries(
      Object.entries(own[group]).filter(
        ([name, rule]) =>
          (typeof rule === 'string' && keeps?.test(rule)) || isOwn((settings) => Reflect.get(settings[group], name)),
      ),
    );
  return {
    ...own,
    render: false,
    store: isOwn(({ store }) => store) ? own.store : 'body',
    parser: isOwn(({ parser }) => parser) ? own.parser : null,
    expect: ownOf('expect'),
    extract: ownOf('extract', WHOLE_TEXT),
  };
}

/** The settings for one URL of a run, whose redirects ended at `finalUrl`. */
export function settingsOfUrl(
  rules: Rules,
  url: string,
  finalUrl: string,
  known: Pick<Claim, 'request' | 'found_on'> | undefined,
): Settings {
  const own = rules.forPage(url, finalUrl, known?.request?.route);
  if (!known?.request?.isFile || known.found_on === null) return own;
  const page = rules.forPage(known.found_on);
  const byPage = derived.get(own) ?? new WeakMap<Settings, Settings>();
  const settings =
    byPage.get(page) ??
    withoutPageRules(own, [page, rules.for(hostOf(known.found_on)).settings, rules.for('').settings]);
  derived.set(own, byPage.set(page, settings));
  return settings;
}
