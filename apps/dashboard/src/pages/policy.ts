import type { PolicyValue } from '@steadfetch/core';
import { z } from 'zod';
import { words } from '../api/schemas.ts';
import { parsed } from '../failure.ts';
import { clipped } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { command, empty, note, section, table } from '../view/parts.ts';
import { runView, type Scene, type View } from './scene.ts';

const MOST_VALUES = 1000;

const valueTable = (values: PolicyValue[]): Content => [
  table(
    ['Key', '*Value', 'Comes from'],
    values
      .slice(0, MOST_VALUES)
      .map(({ key, value, source }) => [html`<code>${key}</code>`, clipped(JSON.stringify(value), 500), source]),
  ),
  values.length > MOST_VALUES && note(`The first ${MOST_VALUES} are shown; name a host to see its own.`),
];

async function policyBody({ client, query, params: { run } }: Scene): Promise<Content> {
  const { host } = parsed(z.object({ host: words.optional() }), query);
  const values = await client.showPolicy({ host, run });
  const set = values.filter((value) => value.source !== 'built-in');
  const apply = command('policy', 'apply', 'policy.yaml', ...(run === undefined ? [] : ['--run', run]));
  return [
    html`<form class="filters" role="search"><label class="wide">In force for the host<input type="search" name="host" value="${host}" placeholder="any"></label><button>Show</button></form>`,
    section(
      'Set by a policy',
      set.length > 0 ? valueTable(set) : empty('Nothing is set', html`To change a value: ${apply}`),
    ),
    run === undefined && note("A run's own policy is on that run's Policy tab."),
    section('Built in', valueTable(values.filter((value) => value.source === 'built-in'))),
  ];
}

export const policyPage: View = async (scene) => ({
  title: 'Policy',
  under: 'Policy',
  body: [html`<h1>The fleet's policy</h1>`, await policyBody(scene)],
});

export const runPolicyPage = runView(async (scene) => ({ tab: 'Policy', body: await policyBody(scene) }));
