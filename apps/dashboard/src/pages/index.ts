import { randomUUID } from 'node:crypto';
import { parse } from 'node:querystring';
import type { Insight } from '@steadfetch/admin';
import type { Client } from '@steadfetch/sdk/client';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import icon from '../assets/icon.svg?raw';
import live from '../assets/live.js?raw';
import style from '../assets/style.css?raw';
import { Recent } from '../recent.ts';
import { documentOf } from '../view/layout.ts';
import { ACTIONS } from './actions.ts';
import { failuresPage, urlsPage } from './failures.ts';
import { hostsPage, routesPage, workersPage } from './fleet.ts';
import { policyPage, runPolicyPage } from './policy.ts';
import { reportPage } from './report.ts';
import { overviewPage, runsPage } from './runs.ts';
import type { Scene, View } from './scene.ts';
import { urlPage } from './url.ts';

const VIEWS: Record<string, View> = {
  '/': runsPage,
  '/runs/:run': overviewPage,
  '/runs/:run/urls': urlsPage,
  '/runs/:run/urls/:position': urlPage,
  '/runs/:run/report': reportPage,
  '/runs/:run/policy': runPolicyPage,
  '/failures': failuresPage,
  '/hosts': hostsPage,
  '/routes': routesPage,
  '/workers': workersPage,
  '/policy': policyPage,
};

const ASSETS = [
  ['icon.svg', 'image/svg+xml', icon],
  ['live.js', 'text/javascript', live],
  ['style.css', 'text/css', style],
];

/** The page that a form was on. Only its path is kept, so the answer cannot lead to another site. */
function pageBefore(request: FastifyRequest, notice: string): string {
  const { pathname, searchParams } = URL.parse(request.headers.referer ?? '') ?? new URL('http://localhost/');
  searchParams.set('notice', notice);
  return `${pathname.replace(/^[/\\]*/, '/')}?${searchParams}`;
}

export function pages(app: FastifyInstance, client: Client, insight: Insight): void {
  const recent = new Recent();
  // An address carries only a notice's id, so that a link cannot put words on a page.
  const notices = new LRUCache<string, string>({ max: 100, ttl: 60_000 });
  const sceneOf = ({ params }: FastifyRequest, fields: unknown): Scene => ({
    client,
    insight,
    recent,
    params: params as Scene['params'],
    query: Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== '')),
  });

  app.addContentTypeParser(
    'application/x-www-form-urlencoded',
    { parseAs: 'string' },
    async (_: FastifyRequest, text: string) => parse(text),
  );
  for (const [name, type, text] of ASSETS)
    app.get(`/assets/${name}`, (_, reply) => reply.type(`${type}; charset=utf-8`).send(text));
  for (const [path, view] of Object.entries(VIEWS)) {
    app.get(path, async (request, reply) => {
      const scene = sceneOf(request, request.query);
      const page = documentOf(await view(scene), notices.get(String(scene.query.notice)));
      return reply.type('text/html; charset=utf-8').send(page);
    });
  }
  for (const [path, act] of Object.entries(ACTIONS)) {
    app.post(path, async (request, reply) => {
      const id = randomUUID();
      notices.set(id, await act(sceneOf(request, request.body)));
      recent.clear();
      return reply.redirect(pageBefore(request, id), 303);
    });
  }
}
