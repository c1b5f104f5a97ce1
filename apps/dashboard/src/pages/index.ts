import { randomUUID } from 'node:crypto';
import { parse } from 'node:querystring';
import type { Inspector } from '@steadfetch/admin';
import { ServiceError } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import icon from '../assets/icon.svg?raw';
import live from '../assets/live.js?raw';
import style from '../assets/style.css?raw';
import { acceptsHtml, failureOf } from '../failure.ts';
import type { Health, Service } from '../health.ts';
import { Recent } from '../recent.ts';
import { html } from '../view/html.ts';
import { documentOf, type HtmlPage, type Notice } from '../view/layout.ts';
import { empty, localPath } from '../view/parts.ts';
import { ACTIONS } from './actions.ts';
import { FILES, positionOf } from './body.ts';
import { changesPage } from './changes.ts';
import { crawlPage, sendBrokenLinks } from './crawl.ts';
import { failuresPage } from './failures.ts';
import { hostsPage } from './hosts.ts';
import { overviewPage } from './overview.ts';
import { policyPage, runPolicyPage } from './policy.ts';
import { reportPage } from './report.ts';
import type { PageRequest, View } from './request.ts';
import { retryQuestionPage } from './retry.ts';
import { routesPage } from './routes.ts';
import { runsPage } from './runs.ts';
import { tryRulesPage } from './try-rules.ts';
import { urlPage } from './url.ts';
import { urlListPage } from './url-list.ts';
import { workersPage } from './workers.ts';

const POSTGRES: Service[] = ['Postgres'];
const BOTH: Service[] = ['Postgres', 'Redis'];

/** Each page, with the entry of the menu that it belongs to and the services that it is drawn from. */
const VIEWS: Record<string, [view: View, under: string, needs: Service[]]> = {
  '/': [runsPage, 'Runs', POSTGRES],
  '/runs/:run': [overviewPage, 'Runs', POSTGRES],
  '/runs/:run/urls': [urlListPage, 'Runs', POSTGRES],
  '/runs/:run/urls/:position': [urlPage, 'Runs', POSTGRES],
  '/runs/:run/retry': [retryQuestionPage, 'Runs', POSTGRES],
  '/runs/:run/crawl': [crawlPage, 'Runs', POSTGRES],
  '/runs/:run/changes': [changesPage, 'Runs', POSTGRES],
  '/runs/:run/rules': [tryRulesPage, 'Runs', POSTGRES],
  '/runs/:run/report': [reportPage, 'Runs', POSTGRES],
  '/runs/:run/policy': [runPolicyPage, 'Runs', POSTGRES],
  '/failures': [failuresPage, 'Failures', POSTGRES],
  '/hosts': [hostsPage, 'Hosts', BOTH],
  '/routes': [routesPage, 'Routes', BOTH],
  '/workers': [workersPage, 'Workers', POSTGRES],
  '/policy': [policyPage, 'Policy', POSTGRES],
  // A page that is held still asks for this one, to learn of outages.
  '/outages': [async () => ({ title: 'Outages', body: null }), '', []],
};

const ASSETS = [
  ['icon.svg', 'image/svg+xml', icon],
  ['live.js', 'text/javascript', live],
  ['style.css', 'text/css', style],
];

const unavailablePage = (title: string, cause: string | false): HtmlPage => ({
  title,
  status: 503,
  body: [
    html`<h1>${title}</h1>`,
    empty('This page cannot be shown now', [cause && `${cause} `, 'It comes back by itself.']),
  ],
});

function withField(path: string, name: string, value: string): string {
  const { pathname, searchParams } = new URL(path, 'http://localhost/');
  searchParams.set(name, value);
  return `${pathname}?${searchParams}`;
}

export function pages(app: FastifyInstance, client: Client, inspector: Inspector, health: Health): void {
  const recent = new Recent();
  // An address carries only a notice's id, so that a link cannot put words on a page.
  const notices = new LRUCache<string, Notice>({ max: 100, ttl: 60_000 });
  const requestOf = ({ params }: FastifyRequest, fields: unknown): PageRequest => {
    const trimmed = Object.entries(fields ?? {}).map(([name, value]) => [
      name,
      typeof value === 'string' && name !== 'rules' ? value.trim() : value,
    ]);
    const query = Object.fromEntries(trimmed.filter(([, value]) => value !== ''));
    return { client, inspector, recent, params: params as PageRequest['params'], query };
  };

  app.addContentTypeParser(
    'application/x-www-form-urlencoded',
    { parseAs: 'string' },
    async (_: FastifyRequest, text: string) => parse(text),
  );
  for (const [name, type, text] of ASSETS)
    app.get(`/assets/${name}`, (_, reply) => reply.type(`${type}; charset=utf-8`).send(text));

  for (const [path, [view, under, needs]] of Object.entries(VIEWS)) {
    app.get(path, async (request, reply) => {
      const given = requestOf(request, request.query);
      const drawn = await health
        .whileUp(needs, () => view(given))
        .catch((error) => {
          if (error instanceof ServiceError) return error;
          throw error;
        });
      const outages = await health.outages();
      const page =
        drawn instanceof ServiceError
          ? unavailablePage(given.params.run ?? under, outages.length === 0 && drawn.message)
          : drawn;
      const document = documentOf({ ...page, under }, outages, notices.get(String(given.query.notice)));
      return reply
        .status(page.status ?? 200)
        .type('text/html; charset=utf-8')
        .send(document);
    });
  }

  for (const [name, fileOf] of Object.entries(FILES)) {
    app.get(`/runs/:run/urls/:position/${name}`, async (request, reply) => {
      const given = requestOf(request, {});
      const position = positionOf(given);
      const result = await health.whileUp(POSTGRES, async () =>
        inspector.result(await client.run(given.params.run ?? ''), position),
      );
      const { headers, content } = fileOf(result, position);
      return reply.headers(headers).send(content);
    });
  }

  app.get('/runs/:run/broken-links', (request, reply) => sendBrokenLinks(requestOf(request, request.query), reply));

  // Every action ends on a page, with a notice of what came of it. The browser never stays at an action's address.
  for (const [path, act] of Object.entries(ACTIONS)) {
    app.post(path, async (request, reply) => {
      const given = requestOf(request, request.body);
      const back = localPath(String(given.query.back ?? request.headers.referer ?? '/'));
      const id = randomUUID();
      try {
        const outcome = await health.whileUp(POSTGRES, () => act(given));
        if ('ask' in outcome) return reply.redirect(withField(outcome.ask, 'back', back), 303);
        notices.set(
          id,
          'done' in outcome ? { text: outcome.done, failed: false } : { text: outcome.hindered, failed: true },
        );
      } catch (error) {
        const { status, message } = failureOf(error, request);
        if (status === 500 || !acceptsHtml(request)) throw error;
        notices.set(id, { text: `That did not work: ${message}`, failed: true });
      }
      recent.clear();
      return reply.redirect(withField(back, 'notice', id), 303);
    });
  }
}
