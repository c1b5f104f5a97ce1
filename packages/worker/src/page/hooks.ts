import { Rules } from '@steadfetch/config';
import { type DecisionName, hasFileRule, type Layer, type Policy, type Settings } from '@steadfetch/core';
import type { LoadedRun } from '../process/controls.ts';
import { type LoadedHooks, namedHook } from '../process/named-hooks.ts';
import type { PageReader } from './reading/reader.ts';

/** Code of the user's that runs in the worker. */
export interface UserHooks extends LoadedHooks {
  /** Told of each attempt once it is committed, for metrics. If it throws or rejects, that is logged. */
  onAttempt?: (attempt: {
    decision: DecisionName;
    layer: Layer | null;
    status: number | null;
    durationMs: number;
    bytes: number;
  }) => unknown;
}

/** The user's code, and the reader that calls it on pages. */
export interface PageHooks extends UserHooks {
  reader: PageReader;
}

/** The parsers that a run's own policy names. The fleet's targets are left out, as most concern other runs. */
export const parsersOf = (policy: Policy): string[] => new Rules({}, policy).valuesOf('parser');

const signInHooksOf = (policy: Policy): string[] =>
  new Rules({}, policy).valuesOf('auth').flatMap((auth) => ('hook' in auth ? [auth.hook] : []));

const browserHooksOf = (policy: Policy): string[] =>
  new Rules({}, policy).valuesOf('browser').flatMap(({ hook }) => hook ?? []);

const needs = new WeakMap<LoadedRun, { names: string[]; addsUrls: boolean }>();

function needsOf(run: LoadedRun): { names: string[]; addsUrls: boolean } {
  const known = needs.get(run) ?? {
    names: [...parsersOf(run.policy), ...signInHooksOf(run.policy), ...browserHooksOf(run.policy)],
    addsUrls: run.rules.valuesOf('parser').length > 0 || run.rules.valuesOf('extract').some(hasFileRule),
  };
  needs.set(run, known);
  return known;
}

/** Whether a parser or a rule with `as: file` may add URLs to the run. */
export const addsUrls = (run: LoadedRun): boolean => needsOf(run).addsUrls;

/** Throws `UnusableError` where this worker lacks a hook of the run, or the parser that the fleet gives this URL. */
export function requireHooks(run: LoadedRun, { parser }: Settings, { named }: PageHooks): void {
  for (const name of needsOf(run).names) namedHook(named, name);
  if (parser !== null) namedHook(named, parser);
}
