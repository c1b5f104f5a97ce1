import { type Forecast, listsOf, shortCountsOf } from '@steadfetch/admin';
import { FLEET_QUEUE, type Status } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import { plural } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { type HtmlPage, menu } from '../view/layout.ts';
import { action, badge, callout, command, commandText, link, runPath } from '../view/parts.ts';
import type { PageRequest, View } from './request.ts';

export interface RunRequest extends PageRequest, Forecast {
  run: Awaited<ReturnType<Client['run']>>;
  isCrawl: boolean;
}

export type Tab = { tab: string } & Pick<HtmlPage, 'body' | 'status' | 'still'>;

const CANCELLED = { state: 'skipped', reason: 'cancelled' } as const;

/**
 * A link to the cancelled URLs of a run whose state does not say that it has any. Retrying one URL of a cancelled run
 * reopens it, and it then ends as `done`.
 */
export async function cancelledLink(
  { client, inspector, recent }: PageRequest,
  { run_id, state, skipped }: Status,
): Promise<Content> {
  if (skipped === 0 || state === 'cancelled') return null;
  const answer = await recent.get(['cancelled', run_id], async () =>
    inspector.count(await client.run(run_id), CANCELLED),
  );
  return !!answer?.value.urls && link(runPath(run_id, '/urls', CANCELLED), plural(answer.value.urls, 'cancelled URL'));
}

function controls({ run_id, state }: Status): Content {
  const confirm = `Cancel ${run_id}? Its pending URLs will be skipped.`;
  return [
    state === 'running' && action(runPath(run_id, '/pause'), 'Pause'),
    (state === 'paused' || state === 'blocked') && action(runPath(run_id, '/resume'), 'Resume', {}, { primary: true }),
    state !== 'done' && state !== 'cancelled' && action(runPath(run_id, '/cancel'), 'Cancel', {}, { confirm }),
  ];
}

function whyStopped({ run_id, state, workers, blocked_reason, outage }: Status, queue: string): Content {
  if (blocked_reason) return callout('bad', `Blocked, with nothing lost: ${blocked_reason}`);
  if (outage)
    return callout('bad', `Its workers wait for ${outage.service}, and then go on by themselves: ${outage.cause}`);
  if (state !== 'running' || workers > 0) return null;
  const cure = queue === FLEET_QUEUE ? command('worker') : command('fetch', '--run', run_id);
  return callout('warn', html`Nobody is working on this run. To go on, start ${cure}`);
}

/** A run that is `done` may still not be what was asked for, so this stands beside its state. */
export const problemBadge = ({ problems }: Status): Content =>
  problems.length > 0 && html`<span class="badge bad">${plural(problems.length, 'problem')}</span>`;

/** Messages are written for a terminal, with commands between backticks and flags bare. */
export const messageText = (message: string): Content =>
  message
    .split(/(`[^`]+`|(?<!\S)--[a-z][a-z-]*)/)
    .map((part, i) => (i % 2 === 1 ? commandText(part.replaceAll('`', '')) : part));

const problemsOf = ({ status, row }: Forecast): Content =>
  status.problems.map(({ code, message }) =>
    callout('bad', [
      html`<strong>Problem (${code}):</strong> `,
      messageText(message),
      code === 'require' &&
        shortCountsOf(row).fields.length > 0 && [
          '. ',
          link(runPath(status.run_id, '/rules'), 'Try other rules on the stored pages'),
        ],
    ]),
  );

/** The warnings of the run's summary, without its problems, which every page of the run begins with. */
export async function warningsOf({ recent, run, status }: RunRequest): Promise<Content> {
  const warnings = await recent.get(['warnings', run.key], () => run.warnings());
  const others = warnings?.value.filter((warning) => !status.problems.some(({ message }) => message === warning));
  return html`<div>${others?.map((warning) => callout('warn', messageText(warning)))}</div>`;
}

/** A page about one run, under that run's heading, controls and tabs. */
export const runView =
  (draw: (request: RunRequest) => Promise<Tab>): View =>
  async (given) => {
    const { client, inspector, params } = given;
    const run = await client.run(params.run ?? '');
    const forecast = await inspector.forecast(run.id);
    const { status, row } = forecast;
    const { options, queue } = row;
    const isCrawl =
      Boolean(options.follow || options.checkLinks) || (await client.context.store.crawls.exists(run.key));
    const [{ tab, body, ...rest }, cancelled] = await Promise.all([
      draw({ ...given, ...forecast, run, isCrawl }),
      cancelledLink(given, status),
    ]);
    const tabs = {
      Overview: runPath(run.id),
      Failures: runPath(run.id, '/urls'),
      Data: runPath(run.id, '/urls', { state: 'ok', rows: listsOf(row)[0]?.name }),
      ...(isCrawl && { Crawl: runPath(run.id, '/crawl') }),
      ...((options.since ?? options.sincePattern) && { Changes: runPath(run.id, '/changes') }),
      'Try rules': runPath(run.id, '/rules'),
      Report: runPath(run.id, '/report'),
      Policy: runPath(run.id, '/policy'),
    };
    return {
      ...rest,
      title: `${tab} · ${run.id}`,
      body: html`<div class="heading"><h1>${run.id} ${badge(status.state)} ${problemBadge(status)}</h1><div class="tools">${controls(status)}</div></div>
        ${menu('Run', tabs, tab)}
        <div>${problemsOf(forecast)}${whyStopped(status, queue)}${cancelled && callout('warn', html`This run has ${cancelled}, which it will not fetch unless you retry them.`)}</div>${body}`,
    };
  };
