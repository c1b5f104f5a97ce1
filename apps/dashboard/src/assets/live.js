// Keeps the page up to date, and sends its forms without leaving it. Everything but Copy works without this script.
const EVERY_MS = 2000;
const WAITING_MS = 500;
const TIMEOUT_MS = 10_000;
/** Longer than a double click, whose second half must not land on the row that moves up after the first. */
const SETTLE_MS = 600;
const TYPING_MS = 400;
const NOTICE_MS = 8000;

const [main, outages, notice, toggle] = ['main', '#outages', '#notice', '#live'].map((selector) =>
  document.querySelector(selector),
);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let stopped = false;
/** Counts what the user has asked for, so that an answer from before that is dropped. */
let generation = 0;
let acting = false;
let noticeTimer;
let typingTimer;

/** Changes only what differs, so that focus, typing and unfolded parts stay as they are. */
function morph(node, next) {
  if (node.nodeName !== next.nodeName) return node.replaceWith(next);
  if (node.isEqualNode(next)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) return node.replaceWith(next);
  for (const name of new Set([...node.getAttributeNames(), ...next.getAttributeNames()])) {
    if (name === 'open' || node.getAttribute(name) === next.getAttribute(name)) continue;
    if (next.hasAttribute(name)) node.setAttribute(name, next.getAttribute(name));
    else node.removeAttribute(name);
  }
  const [children, wanted] = [[...node.childNodes], [...next.childNodes]];
  for (const extra of children.slice(wanted.length)) extra.remove();
  for (const [i, child] of wanted.entries()) children[i] ? morph(children[i], child) : node.append(child);
}

/** Rows must not move under a tick, a selection of text, or a row's button that is about to be pressed. */
const isHeld = () =>
  stopped ||
  main.querySelector('input:checked, td button:hover, td button:focus') !== null ||
  !getSelection().isCollapsed;

function showState(offline = false) {
  const { services } = outages.dataset;
  const [text, tone] = offline
    ? ['Offline', 'bad']
    : services
      ? [`No ${services}`, 'bad']
      : isHeld()
        ? ['Held', 'warn']
        : ['Live', 'good'];
  toggle.textContent = text;
  toggle.className = tone;
}

/** The notice of a failure stays until it is clicked, or until the next action. */
function showNotice(text, failed) {
  notice.textContent = text;
  notice.className = failed ? 'bad' : '';
  clearTimeout(noticeTimer);
  if (!failed) noticeTimer = setTimeout(() => notice.replaceChildren(), NOTICE_MS);
}

/** The address may hold the user name and password that it was opened with, which `fetch` refuses. */
async function load(path, options = { signal: AbortSignal.timeout(TIMEOUT_MS) }) {
  const response = await fetch(location.origin + path, { headers: { accept: 'text/html' }, ...options });
  return { response, page: new DOMParser().parseFromString(await response.text(), 'text/html') };
}

/** During an outage the last content stays, under the cause. */
function show({ response, page }, withContent) {
  morph(outages, page.querySelector('#outages'));
  const unavailable = response.status === 503 && outages.dataset.services !== '';
  if (withContent && !unavailable) morph(main, page.querySelector('main'));
  showState();
}

/** What is left of the address is worth sharing. */
function setAddress(path, fields) {
  const query = new URLSearchParams([...fields].filter(([name, value]) => value && name !== 'notice')).toString();
  history.replaceState(null, '', query ? `${path}?${query}` : path);
}

async function update() {
  const [asked, withContent] = [generation, !isHeld() && !main.hasAttribute('data-still')];
  const answer = await load(withContent ? location.pathname + location.search : '/outages');
  if (asked === generation && !acting) show(answer, withContent && !isHeld());
}

async function keepUpdating() {
  for (;;) {
    await sleep(main.querySelector('[data-waiting]') ? WAITING_MS : EVERY_MS);
    if (!document.hidden && !acting) await update().catch(() => showState(true));
  }
}

/** Sends one action at a time. Every button is disabled until the page shows what came of it. */
async function act(form) {
  const body = new URLSearchParams(new FormData(form));
  const buttons = main.querySelectorAll('button');
  const setActing = (value) => {
    acting = value;
    for (const button of buttons) button.disabled = value;
  };
  generation++;
  setActing(true);
  showNotice('', false);
  try {
    const [answer] = await Promise.all([load(form.getAttribute('action'), { method: 'POST', body }), sleep(SETTLE_MS)]);
    const { pathname, search } = new URL(answer.response.url);
    if (answer.response.redirected && pathname !== location.pathname) return location.assign(pathname + search);
    const { textContent, className } = answer.page.querySelector('#notice');
    if (!className) form.reset();
    show(answer, answer.response.redirected);
    showNotice(textContent || answer.page.querySelector('.empty strong').textContent, !textContent || className !== '');
  } catch {
    showNotice('The dashboard did not answer, so that may not have been done.', true);
  }
  setActing(false);
}

async function submitInPlace(form) {
  const asked = ++generation;
  setAddress(form.getAttribute('action'), new FormData(form));
  const answer = await load(location.pathname + location.search, {});
  if (asked === generation) show(answer, true);
}

toggle.hidden = false;
toggle.addEventListener('click', () => {
  stopped = !stopped;
  showState();
});
notice.addEventListener('click', () => notice.replaceChildren());
document.addEventListener('submit', (event) => {
  const form = event.target;
  if (form.method !== 'post') return;
  event.preventDefault();
  if (!acting && (!form.dataset.confirm || confirm(form.dataset.confirm))) act(form);
});
document.addEventListener('input', ({ target: { form } }) => {
  if (!form?.hasAttribute('data-as-you-type')) return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => submitInPlace(form).catch(() => showState(true)), TYPING_MS);
});
document.addEventListener('click', async ({ target }) => {
  if (!target.matches('[data-copy]')) return;
  const text = target.closest('.card').querySelector('pre');
  try {
    await navigator.clipboard.writeText(text.textContent);
    showNotice('Copied.', false);
  } catch {
    // Over plain HTTP, browsers give the clipboard only to localhost.
    getSelection().selectAllChildren(text);
    showNotice('It is selected; copy it with your keyboard.', false);
  }
});
document.addEventListener('keydown', (event) => {
  const search = main.querySelector('input[type=search]');
  if (event.key !== '/' || !search || event.target.matches('input, select, textarea')) return;
  event.preventDefault();
  search.focus();
});
// Going back may restore a page as it was left, in the middle of an action.
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());

setAddress(location.pathname, new URLSearchParams(location.search));
showNotice(notice.textContent, notice.className !== '');
showState();
keepUpdating();
