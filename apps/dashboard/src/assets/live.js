// Keeps the page up to date, and sends its forms without leaving it. Everything but Copy works without this script.
const EVERY_MS = 2000;
const WAITING_MS = 500;
const TIMEOUT_MS = 10_000;
/** Longer than a double click, whose second half must not land on the row that moves up after the first. */
const SETTLE_MS = 600;
const TYPING_MS = 400;
const NOTICE_MS = 8000;
/** These attributes are set in the browser, so an update leaves them alone. */
const OWN_ATTRIBUTES = ['open', 'tabindex'];
const SIGNED_OUT =
  'You are signed out, as the token has changed. Open the link that the dashboard printed, or reload and give the new token.';

const [main, outages, notice, toggle] = ['main', '#outages', '#notice', '#live'].map((selector) =>
  document.querySelector(selector),
);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let stopped = false;
/** The token has changed. Asking again would only make the browser ask for a password, again and again. */
let signedOut = false;
/** Counts what the user has asked for, so that an answer from before that is dropped. */
let generation = 0;
let acting = false;
let noticeTimer;
let typingTimer;

/** A node is reused only for one of the same identity, so a tick or the focus never passes to another row. */
const identityOf = (node) => `${node.nodeName} ${node.dataset?.key ?? ''}`;

function retire(row) {
  row.classList.add('retired');
  for (const button of row.querySelectorAll('button')) button.disabled = true;
}

/** The rows of the table body `frozen` keep their places: those that have left stay, out of use, and new ones come last. */
function morphChildren(node, next, frozen) {
  const unused = new Map();
  for (const child of [...node.childNodes].reverse()) {
    const identity = identityOf(child);
    if (!unused.has(identity)) unused.set(identity, []);
    unused.get(identity).push(child);
  }
  const pairs = [...next.childNodes].map((wanted) => [unused.get(identityOf(wanted))?.pop(), wanted]);
  const keepsPlaces = node === frozen;
  for (const left of [...unused.values()].flat()) keepsPlaces ? retire(left) : left.remove();
  for (const [i, [kept, wanted]] of pairs.entries()) {
    if (kept) morph(kept, wanted, frozen);
    const child = kept ?? wanted;
    if (keepsPlaces && !kept) node.append(child);
    if (!keepsPlaces && node.childNodes[i] !== child) node.insertBefore(child, node.childNodes[i] ?? null);
  }
}

/** Changes only what differs, so that focus, typing, ticks and unfolded parts stay as they are. */
function morph(node, next, frozen) {
  if (node.isEqualNode(next)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) return node.replaceData(0, node.length, next.data);
  for (const name of new Set([...node.getAttributeNames(), ...next.getAttributeNames()])) {
    if (OWN_ATTRIBUTES.includes(name) || node.getAttribute(name) === next.getAttribute(name)) continue;
    if (next.hasAttribute(name)) node.setAttribute(name, next.getAttribute(name));
    else node.removeAttribute(name);
  }
  morphChildren(node, next, frozen);
}

/** Gives the focus back to an element that `change` moved, or else to the nearest thing around it that is left. */
function keepingFocus(change) {
  const around = [];
  for (let node = document.activeElement; main.contains(node); node = node.parentNode) around.push(node);
  change();
  const target = around.find((node) => node.isConnected && !node.disabled);
  if (!target || target === document.activeElement) return;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/** The figures change under the pointer, but the row whose button it rests on stays where it is. */
function morphUnderPointer(next) {
  const button = main.querySelector('tr[data-key] button:hover');
  const top = button?.getBoundingClientRect().top;
  morph(main, next, button?.closest('tbody'));
  if (button?.isConnected) scrollBy(0, button.getBoundingClientRect().top - top);
}

/** Rows must not leave while they are being ticked, nor text change while it is selected. */
const isHeld = () => stopped || main.querySelector('input:checked') !== null || !getSelection().isCollapsed;

function stateOf(offline) {
  const { services } = outages.dataset;
  if (signedOut) return ['Signed out', 'bad'];
  if (offline) return ['Offline', 'bad'];
  if (services) return [`No ${services}`, 'bad'];
  return isHeld() ? ['Held', 'warn'] : ['Live', 'good'];
}

function showState(offline = false) {
  const [text, tone] = stateOf(offline);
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
  signedOut = response.status === 401;
  if (signedOut) throw new Error(SIGNED_OUT);
  return { response, page: new DOMParser().parseFromString(await response.text(), 'text/html') };
}

/** During an outage the last content stays, under the cause. */
function show({ response, page }, withContent, change = (next) => morph(main, next)) {
  morph(outages, page.querySelector('#outages'));
  const unavailable = response.status === 503 && outages.dataset.services !== '';
  if (withContent && !unavailable) keepingFocus(() => change(page.querySelector('main')));
  showState();
}

function showNoAnswer() {
  showState(true);
  if (signedOut) showNotice(SIGNED_OUT, true);
}

/** What is left of the address is worth sharing. */
function setAddress(path, fields) {
  const query = new URLSearchParams([...fields].filter(([name, value]) => value && name !== 'notice')).toString();
  history.replaceState(null, '', query ? `${path}?${query}` : path);
}

async function update() {
  const [asked, withContent] = [generation, !isHeld() && !main.hasAttribute('data-still')];
  const answer = await load(withContent ? location.pathname + location.search : '/outages');
  if (asked === generation && !acting) show(answer, withContent && !isHeld(), morphUnderPointer);
}

async function keepUpdating() {
  for (;;) {
    await sleep(main.querySelector('[data-waiting]') ? WAITING_MS : EVERY_MS);
    if (!document.hidden && !acting && !signedOut) await update().catch(showNoAnswer);
  }
}

/** Sends one action at a time. Every button is disabled until the page shows what came of it. */
async function act(form) {
  const body = new URLSearchParams(new FormData(form));
  const buttons = main.querySelectorAll('button');
  const setActing = (value) => {
    acting = value;
    // A button that is given `disabled` loses the focus.
    for (const button of buttons) button.ariaDisabled = value ? 'true' : null;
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
    showNoAnswer();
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
  typingTimer = setTimeout(() => submitInPlace(form).catch(showNoAnswer), TYPING_MS);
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
