import { REASONS, RESULT_STATES } from '@steadfetch/core';
import { LAYERS } from '../api/schemas.ts';
import { type Html, html } from '../view/html.ts';
import { hidden, link, note, runPath } from '../view/parts.ts';

/** Fields that only links set. The form keeps them, and names them. */
const FROM_LINKS: Record<string, (value: string) => string> = {
  cause: () => 'one cause',
  depth: (depth) => `depth ${depth}`,
  change: (change) => `pages whose change is "${change}"`,
  unsafe: (unsafe) => `requests that ${unsafe === 'yes' ? 'may have arrived' : 'are safe to repeat'}`,
};

/** Shows the fields as they were typed, so that one that was refused can be corrected. */
export function filterForm(run: string, query: Record<string, unknown>): Html {
  const typed = (name: string): string => String(query[name] ?? '');
  const choice = (
    label: string,
    name: string,
    options: readonly string[],
    labels: Record<string, string> = { '': 'any' },
  ): Html =>
    html`<label>${label}<select name="${name}">${options.map(
      (option) =>
        html`<option value="${option}" ${option === typed(name) && 'selected'}>${labels[option] ?? option}</option>`,
    )}</select></label>`;
  const kept = Object.entries(FROM_LINKS).filter(([name]) => typed(name));
  const ofFailures = typed('state') !== 'ok' || typed('reason') !== '' || typed('layer') !== '';
  return html`<form class="filters" role="search" action="${runPath(run, '/urls')}">
    <label class="wide">URL contains<input type="search" name="search" value="${typed('search')}" placeholder="Press / to search"></label>
    <label class="medium">Host<input name="host" value="${typed('host')}" placeholder="any"></label>
    ${choice('Ports and www.', 'match', ['', 'exact'], { '': 'included', exact: 'left out' })}
    ${choice('State', 'state', RESULT_STATES)}
    ${ofFailures && [choice('Reason', 'reason', ['', ...REASONS]), choice('Layer', 'layer', ['', ...LAYERS, 'none'])]}
    <label>Status<input name="status" value="${typed('status')}" placeholder="any, or 4xx" size="4"></label>
    ${hidden(Object.fromEntries(kept.map(([name]) => [name, typed(name)])))}
    ${hidden({ rows: typed('rows') || undefined })}<button>Filter</button>${link(runPath(run, '/urls', { state: typed('state'), rows: typed('rows') || undefined }), 'Clear')}</form>
    <div>${kept.length > 0 && note(`Narrowed to ${kept.map(([name, describe]) => describe(typed(name))).join(', ')}.`)}</div>`;
}
