import type { PolicyValue } from '@steadfetch/core';
import { z } from 'zod';
import { words } from '../api/schemas.ts';
import { orRefusal, parsed } from '../failure.ts';
import { type Content, html } from '../view/html.ts';
import { callout, command, empty, expandable, note, section, table } from '../view/parts.ts';
import type { PageRequest, View } from './request.ts';
import { runView } from './run-page.ts';

const MOST_VALUES = 1000;

const valueTable = (values: PolicyValue[]): Content => [
  table(
    ['Key', '*Value', 'Comes from'],
    values
      .slice(0, MOST_VALUES)
      .map(({ key, value, source }) => [html`<code>${key}</code>`, expandable(JSON.stringify(value), 500), source]),
  ),
  values.length > MOST_VALUES && note(`The first ${MOST_VALUES} are shown; name a host to see its own.`),
];

async function valuesOf({ client, query, params: { run } }: PageRequest): Promise<Content> {
  const { host } = parsed(z.object({ host: words.optional() }), query);
  const values = await client.showPolicy({ host, run });
  const set = values.filter((value) => value.source !== 'built-in');
  const apply = command('policy', 'apply', 'policy.yaml', ...(run === undefined ? [] : ['--run', run]));
  return [
    section(
      'Set by a policy',
      set.length > 0 ? valueTable(set) : empty('Nothing is set', html`To change a value: ${apply}`),
    ),
    run === undefined && note("A run's own policy is on that run's Policy tab."),
    section('Built in', valueTable(values.filter((value) => value.source === 'built-in'))),
  ];
}

async function policyBody(request: PageRequest): Promise<{ status: number; body: Content }> {
  const { value, refusal } = await orRefusal(() => valuesOf(request));
  const form = html`<form class="filters" role="search"><label class="wide">In force for the host<input type="search" name="host" value="${String(request.query.host ?? '')}" placeholder="any"></label><button>Show</button></form>`;
  return { status: refusal ? 400 : 200, body: [form, refusal ? callout('bad', refusal) : value] };
}

export const policyPage: View = async (request) => {
  const { status, body } = await policyBody(request);
  return { title: 'Policy', status, body: [html`<h1>The fleet's policy</h1>`, body] };
};

export const runPolicyPage = runView(async (request) => ({ tab: 'Policy', ...(await policyBody(request)) }));
