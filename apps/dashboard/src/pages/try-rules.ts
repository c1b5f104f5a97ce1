import { rulesInForce, type Trial, tryRules } from '@steadfetch/admin';
import { z } from 'zod';
import { setOf, urlFilter } from '../api/url-filter.ts';
import { orRefusal, parsed } from '../failure.ts';
import { plural } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { callout, empty, note, policyToCopy, runPath, section, urlLink } from '../view/parts.ts';
import { dataTable } from './data-table.ts';
import { type RunRequest, runView } from './run-page.ts';

/** The rules travel in the address, so that a trial can be shared, and Node takes 16 KB of headers. */
const MOST_RULE_CHARS = 4000;
const EXAMPLE = 'title: h1\nprice: ".price"\nlinks: ["a@href"]';

const trialQuery = urlFilter.pick({ search: true, host: true }).extend({
  rules: z.string().max(MOST_RULE_CHARS, `they are over ${MOST_RULE_CHARS} characters; try fewer at a time`),
});

function trialBody(run: string, { pages, policy }: Trial): Content {
  if (pages.length === 0)
    return section(
      'Rows',
      empty('No stored body matches', html`Rules need pages that were fetched under <code>store: body</code>.`),
    );
  const rows = pages.map((page) => ({
    cells: [[urlLink(run, page), page.problem && note(page.problem)]],
    data: page.data,
  }));
  return [
    section(`What they give on ${plural(pages.length, 'page')}`, dataTable(['*URL'], rows)),
    section('To use them', policyToCopy('Put this in your policy', policy)),
  ];
}

async function trialOf({ client, run }: RunRequest, query: object): Promise<Content> {
  const { rules, ...filter } = parsed(trialQuery, query);
  return trialBody(run.id, await tryRules(client.context.store, run.id, setOf(filter), rules));
}

export const tryRulesPage = runView(async (request) => {
  const { client, run, query } = request;
  const typed = (name: string): string => String(query[name] ?? '');
  const rules = typed('rules') || (await rulesInForce(client.context.store, run.id));
  const { value, refusal } = await orRefusal(async () => typed('rules') && trialOf(request, query));
  const body = html`<form class="filters" action="${runPath(run.id, '/rules')}" data-as-you-type>
    <label class="whole">Extraction rules, as under <code>extract</code> in a policy
      <textarea name="rules" rows="6" maxlength="${MOST_RULE_CHARS}" spellcheck="false" placeholder="${EXAMPLE}">${rules}</textarea></label>
    <label class="wide">On pages whose URL contains<input type="search" name="search" value="${typed('search')}" placeholder="any"></label>
    <label class="medium">Host<input name="host" value="${typed('host')}" placeholder="any"></label>
    <button class="primary">Try</button></form>
    ${note('The rules are applied to stored pages. No request is sent, and nothing is changed.')}
    <div>${refusal ? callout('bad', refusal) : value}</div>`;
  return { tab: 'Try rules', status: refusal ? 400 : 200, still: true, body };
});
