import { UsageError } from '@steadfetch/core';

const REPLACEMENTS = { extract: 'parser', browse: 'browser.hook' };

/** A program that still passed one of these would otherwise store its pages without its code, in silence. */
export function refuseRemovedOptions(options: object): void {
  for (const [option, key] of Object.entries(REPLACEMENTS)) {
    if (Reflect.get(options, option) !== undefined)
      throw new UsageError(
        `the option ${option} has been removed; pass the function as hooks: { NAME: ... }, and set ${key} to NAME in the policy`,
      );
  }
}
