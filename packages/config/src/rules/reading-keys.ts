import type { Policy, Target } from '@steadfetch/core';

/** The keys that say how a page is read. The others say how it is fetched. */
const READING_KEYS = ['extract', 'expect', 'parser', 'charset', 'locale', 'links', 'next'];

function merged(own: Target = {}, given: Target = {}): Target | undefined {
  const keys = [
    ...Object.entries(own).filter(([key]) => !READING_KEYS.includes(key)),
    ...Object.entries(given).filter(([key]) => READING_KEYS.includes(key)),
  ];
  return keys.length > 0 ? Object.fromEntries(keys) : undefined;
}

/** A run's `own` policy, in which the keys that read a page are those of `given`. */
export function withReadingKeys(own: Policy, given: Policy): Policy {
  const { defaults: ownDefaults, targets: ownTargets = {}, ...rest } = own;
  const [ours, theirs] = [new Map(Object.entries(ownTargets)), new Map(Object.entries(given.targets ?? {}))];
  const targets = [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((name) => {
    const target = merged(ours.get(name), theirs.get(name));
    return target ? [[name, target] as const] : [];
  });
  const defaults = merged(ownDefaults, given.defaults);
  return {
    ...rest,
    ...(defaults && { defaults }),
    ...(targets.length > 0 && { targets: Object.fromEntries(targets) }),
  };
}
