import { createHash } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { ServiceOutage } from '@steadfetch/core';
import style from '../assets/style.css?raw';
import { type Content, html, styleElement } from './html.ts';
import { callout, empty, link } from './parts.ts';

export interface HtmlPage {
  title: string;
  /** The entry of the menu that it belongs to. */
  under?: string;
  body: Content;
  /** The HTTP status, where it is not 200. */
  status?: number;
  /** Its content is not updated, because it is costly to draw or is a question. */
  still?: boolean;
}

/** What came of an action. */
export interface Notice {
  text: string;
  failed: boolean;
}

const MENU = {
  Runs: '/',
  Failures: '/failures',
  Hosts: '/hosts',
  Routes: '/routes',
  Workers: '/workers',
  Policy: '/policy',
  Queues: '/queues',
};

export const menu = (label: string, entries: Record<string, string>, current?: string): Content =>
  html`<nav aria-label="${label}">${Object.entries(entries).map(
    ([name, path]) => html`<a href="${path}" aria-current="${name === current ? 'page' : 'false'}">${name}</a>`,
  )}</nav>`;

const frame = (title: string, head: Content, body: Content): string =>
  html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · steadfetch</title>
  ${head}
</head>
<body>${body}</body>
</html>`.text;

const withoutBackticks = (message: string): string => message.replaceAll('`', '');

const outageCallout = ({ service, cause }: ServiceOutage): Content =>
  callout(
    'bad',
    html`<strong>${service} is unavailable.</strong> Nothing is lost. ${withoutBackticks(cause).replace(/^c/, 'C')}`,
  );

export const documentOf = (
  { title, under, body, still }: HtmlPage,
  outages: ServiceOutage[] = [],
  notice?: Notice,
): string =>
  frame(
    title,
    html`<link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/style.css">
  <script type="module" src="/assets/live.js"></script>`,
    html`<a class="skip" href="#main">Skip to the content</a>
  <header>
    <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="22" height="22">steadfetch</a>
    ${menu('Main', MENU, under)}
    <button id="live" type="button" title="Stop or start the updates" hidden>Live</button>
  </header>
  <div id="outages" role="alert" data-services="${outages.map(({ service }) => service).join(' and ')}">${outages.map(outageCallout)}</div>
  <p id="notice" role="status" class="${notice?.failed && 'bad'}">${notice && withoutBackticks(notice.text)}</p>
  <main id="main" ${still && 'data-still'}>${body}</main>`,
  );

export function errorPage(status: number, message: string): HtmlPage {
  const title = STATUS_CODES[status] ?? 'Error';
  const next = status === 503 ? 'Nothing is lost, and this page comes back by itself.' : link('/', 'Go to the runs');
  return {
    title,
    status,
    still: status !== 503,
    body: [html`<h1>${title}</h1>`, empty(withoutBackticks(message), next)],
  };
}

/** The content security policy of `refusedDocument`, which allows its one style sheet and nothing else. */
export const REFUSED_POLICY = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(style).digest('base64')}'; frame-ancestors 'none'`;

/** For a browser that may not load anything from here, not even the style sheet. */
export const refusedDocument = (status: number, message: string): string =>
  frame(
    STATUS_CODES[status] ?? 'Error',
    styleElement(style),
    html`<header><span class="brand">steadfetch</span></header>
  <main><h1>${STATUS_CODES[status]}</h1>${empty(message, status === 401 && 'Reload this page to be asked for it again.')}</main>`,
  );
