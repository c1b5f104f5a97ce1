import type { Json } from '@steadfetch/core';
import { API_DEFAULTS, BUILT_IN, type Settings, type Target } from '@steadfetch/core';

/** The built-in settings, one policy's `defaults`, or one of its targets. */
export interface Layer {
  owner: 'built-in' | 'fleet' | 'run';
  pattern?: string;
  target: Target;
}

/** One value in force. `name` is its key within `group`, such as `failures` within `breaker`. */
export interface Choice {
  group?: Group;
  name: string;
  value: Json;
  layer: Layer;
  /** What an earlier layer said. */
  replaced?: Choice;
}

export const BUILT_IN_LAYER: Layer = { owner: 'built-in', target: BUILT_IN };
export const API_LAYER: Layer = { owner: 'built-in', target: API_DEFAULTS };

const GROUPS = ['breaker', 'timeouts', 'tls', 'headers', 'query', 'expect', 'extract', 'browser'] as const;
type Group = (typeof GROUPS)[number];

const isGroup = (key: string): key is Group => (GROUPS as readonly string[]).includes(key);

export const dottedKey = ({ group, name }: Choice): string => (group ? `${group}.${name}` : name);

export const sourceOf = ({ owner, pattern }: Layer): string =>
  owner === 'built-in' ? owner : `${owner} ${pattern ? `target ${pattern}` : 'defaults'}`;

/** Key by key, the last layer that sets it. */
export function choose(layers: Layer[]): Choice[] {
  const choices = new Map<string, Choice>();
  const set = (choice: Choice): void => {
    const key = choice.group === 'headers' ? dottedKey(choice).toLowerCase() : dottedKey(choice);
    choice.replaced = choices.get(key);
    choices.set(key, choice);
  };
  for (const layer of layers) {
    for (const [key, value] of Object.entries(layer.target)) {
      if (!isGroup(key)) set({ name: key, value, layer });
      else for (const [name, item] of Object.entries<Json>(value)) set({ group: key, name, value: item, layer });
    }
  }
  return [...choices.values()];
}

export function settingsOf(choices: Choice[]): Settings {
  const within = (group?: Group): Record<string, Json> =>
    Object.fromEntries(choices.filter((choice) => choice.group === group).map(({ name, value }) => [name, value]));
  return { ...BUILT_IN, ...within(), ...Object.fromEntries(GROUPS.map((group) => [group, within(group)])) };
}

/** One target with the keys of another set in it. Groups merge name by name, as they do between layers. */
export function mergeTargets(base: Target, over: Target): Target {
  const groups = GROUPS.filter((group) => base[group] && over[group]);
  return {
    ...base,
    ...over,
    ...Object.fromEntries(groups.map((group) => [group, { ...base[group], ...over[group] }])),
  };
}
