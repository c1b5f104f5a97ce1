import { STATUS_CODES } from 'node:http';
import { type Content, html } from './html.ts';
import { empty, link } from './parts.ts';

export interface Page {
  title: string;
  /** The entry of the menu that it belongs to. */
  under?: string;
  body: Content;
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

export const documentOf = ({ title, under, body }: Page, notice?: string): string =>
  html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · steadfetch</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/style.css">
  <script type="module" src="/assets/live.js"></script>
</head>
<body>
  <a class="skip" href="#main">Skip to the content</a>
  <header>
    <a class="brand" href="/"><img src="/assets/icon.svg" alt="" width="22" height="22">steadfetch</a>
    ${menu('Main', MENU, under)}
    <button id="live" type="button" title="Stop or start the updates" hidden>Live</button>
  </header>
  <p id="notice" role="status">${notice}</p>
  <main id="main">${body}</main>
</body>
</html>`.text;

export function errorPage(status: number, message: string): string {
  const title = STATUS_CODES[status] ?? 'Error';
  const next = status === 503 ? 'Nothing is lost, and this page comes back by itself.' : link('/', 'Go to the runs');
  return documentOf({ title, body: [html`<h1>${title}</h1>`, empty(message.replaceAll('`', ''), next)] });
}
