import { type Placement, rulesInForce, type Trial, tryRules } from '@steadfetch/admin';
import { itemsIn } from '@steadfetch/formats';
import { z } from 'zod';
import { setOf, urlFilter } from '../api/url-filter.ts';
import { orRefusal, parsed } from '../failure.ts';
import { count, plural } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { callout, command, empty, note, policyToCopy, runPath, section, table, urlLink } from '../view/parts.ts';
import { dataTable, isItemList } from './data-table.ts';
import { type RunRequest, runView } from './run-page.ts';

/** The rules travel in the address, so that a trial can be shared, and Node takes 16 KB of headers. */
const MOST_RULE_CHARS = 4000;
const MOST_RULE_LINES = 18;
const MOST_LISTS = 3;
const ITEMS_OF_A_PAGE = 3;
const EXAMPLE = 'title: h1\nprice: ".price"\nlinks: ["a@href"]';

const PAGES = { '': 'any', ok: 'ok', failed: 'that failed expect' };

const pagesQuery = urlFilter.pick({ search: true, host: true, state: true });
const trialQuery = pagesQuery.extend({
  rules: z.string().max(MOST_RULE_CHARS, `they are over ${MOST_RULE_CHARS} characters; try fewer at a time`),
});

const WHY_NOT_SET = {
  unchanged: 'Unchanged',
  empty: 'Left out, as it gave no value on these pages',
  overridden: "Left out, as a target in the fleet's policy has this field and would override it; change it there",
};

function placeOf(placement: Placement): Content {
  if (placement.type !== 'set') return WHY_NOT_SET[placement.type];
  return ['Set in ', placement.targets.map((target, i) => [i > 0 && ', ', html`<code>${target ?? 'defaults'}</code>`])];
}

function itemSections(request: RunRequest, { pages }: Trial): Promise<Content> {
  const lists = new Set(pages.flatMap(({ data }) => Object.keys(data).filter((field) => isItemList(data[field]))));
  const sectionOf = async (list: string): Promise<Content> => {
    const rows = pages.flatMap((page) =>
      itemsIn(page.data, list)
        .slice(0, ITEMS_OF_A_PAGE)
        .map((data) => ({ cells: [urlLink(request.run.id, page)], data })),
    );
    return section(`The first rows of ${list} on each page`, await dataTable(request, ['*Page'], rows, list));
  };
  return Promise.all([...lists].slice(0, MOST_LISTS).map(sectionOf));
}

async function trialBody(request: RunRequest, trial: Trial): Promise<Content> {
  const { pages, filled, placements, policy } = trial;
  const run = request.run.id;
  if (pages.length === 0)
    return section(
      'Rows',
      empty('No stored body matches', html`Rules need pages that were fetched under <code>store: body</code>.`),
    );
  const rows = pages.map((page) => ({
    cells: [[urlLink(run, page), page.error && note(`failed: ${page.error}`), page.problem && note(page.problem)]],
    data: page.data,
    itemsAt: '#items',
  }));
  // The types are those of the values that the trial gave, and not of the run's own rules.
  const untyped = { ...request, row: { ...request.row, policy: {} } };
  const places = placements.map((placement) => [html`<code>${placement.field}</code>`, placeOf(placement)]);
  const counts = filled.map((one) => [
    html`<code>${one.field}</code>`,
    html`<span class="${one.filled === 0 && 'at-fault'}">${count(one.filled)} of ${plural(one.of, one.unit)}</span>`,
  ]);
  return [
    section('Values found', table(['Field', '*Has a value in'], counts)),
    section(`What they give on ${plural(pages.length, 'page')}`, await dataTable(untyped, ['*URL'], rows)),
    html`<div id="items">${await itemSections(untyped, trial)}</div>`,
    section('To use them', [
      table(['Field', '*In the policy'], places),
      html`<section>${policyToCopy("The run's whole policy, with these rules", policy)}</section>`,
      note([
        'Save it as policy.yaml, and apply it to the stored pages with ',
        command('extract', run, '--policy', 'policy.yaml'),
      ]),
    ]),
  ];
}

/** The rules for the form, which at first are those in force on the chosen pages, and what typed ones give. */
async function trialOf(request: RunRequest): Promise<{ rules: string; result: Content }> {
  const { client, run, query } = request;
  const { store } = client.context;
  const set = setOf(parsed(pagesQuery, query));
  if (!query.rules) return { rules: await rulesInForce(store, run.id, set), result: null };
  const { rules } = parsed(trialQuery, query);
  return { rules, result: await trialBody(request, await tryRules(store, run.id, set, rules)) };
}

export const tryRulesPage = runView(async (request) => {
  const { run, query } = request;
  const typed = (name: string): string => String(query[name] ?? '');
  const { value, refusal } = await orRefusal(() => trialOf(request));
  const { rules = typed('rules'), result } = value ?? {};
  const states = Object.entries(PAGES).map(
    ([state, label]) => html`<option value="${state}" ${state === typed('state') && 'selected'}>${label}</option>`,
  );
  const body = html`<form class="filters" action="${runPath(run.id, '/rules')}" data-as-you-type>
    <label class="whole">Extraction rules, as under <code>extract</code> in a policy
      <textarea name="rules" rows="${Math.min(MOST_RULE_LINES, Math.max(6, rules.split('\n').length + 1))}" maxlength="${MOST_RULE_CHARS}" spellcheck="false" placeholder="${EXAMPLE}">${rules}</textarea></label>
    <label class="wide">On pages whose URL contains<input type="search" name="search" value="${typed('search')}" placeholder="any"></label>
    <label class="medium">Host<input name="host" value="${typed('host')}" placeholder="any"></label>
    <label class="medium">Pages<select name="state">${states}</select></label>
    <button class="primary">Try</button></form>
    ${note('The rules are applied to stored pages. No request is sent, and nothing is changed.')}
    <div>${refusal ? callout('bad', refusal) : result}</div>`;
  return { tab: 'Try rules', status: refusal ? 400 : 200, still: true, body };
});
