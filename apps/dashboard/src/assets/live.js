// Keeps the page up to date. Everything else works without it.
const EVERY_MS = 2000;
const main = document.querySelector('main');
const toggle = document.querySelector('#live');
let stopped = false;

/** Changes only what differs, so that focus, typing and unfolded parts stay as they are. */
function morph(node, next) {
  if (node.nodeName !== next.nodeName) return node.replaceWith(next);
  if (node.isEqualNode(next)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) return node.replaceWith(next);
  for (const name of new Set([...node.getAttributeNames(), ...next.getAttributeNames()])) {
    if (name === 'open') continue;
    if (next.hasAttribute(name)) node.setAttribute(name, next.getAttribute(name));
    else node.removeAttribute(name);
  }
  const [children, wanted] = [[...node.childNodes], [...next.childNodes]];
  for (const extra of children.slice(wanted.length)) extra.remove();
  for (const [i, child] of wanted.entries()) children[i] ? morph(children[i], child) : node.append(child);
}

/** Rows must not move under a tick, a selection of text, or a row's button that is about to be pressed. */
const isInUse = () =>
  main.querySelector('input:checked, td button:hover, td button:focus') !== null || !getSelection().isCollapsed;

function show(state) {
  toggle.textContent = state;
  toggle.className = state.toLowerCase();
}

async function update() {
  if (stopped || isInUse()) return show('Held');
  const response = await fetch(location.origin + location.pathname + location.search, {
    headers: { accept: 'text/html' },
    signal: AbortSignal.timeout(20_000),
  });
  const next = new DOMParser().parseFromString(await response.text(), 'text/html').querySelector('main');
  if (stopped || isInUse()) return;
  morph(main, next);
  show('Live');
}

async function keepUpdating() {
  if (!document.hidden) await update().catch(() => show('Offline'));
  setTimeout(keepUpdating, EVERY_MS);
}

toggle.hidden = false;
toggle.addEventListener('click', () => {
  stopped = !stopped;
  show(stopped ? 'Held' : 'Live');
});
document.addEventListener('submit', (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
document.addEventListener('keydown', (event) => {
  const search = main.querySelector('input[type=search]');
  if (event.key !== '/' || !search || event.target.matches('input, select')) return;
  event.preventDefault();
  search.focus();
});

// What is left of the address is worth sharing.
const address = new URL(location.href);
address.search = new URLSearchParams([...address.searchParams].filter(([name, value]) => value && name !== 'notice'));
history.replaceState(null, '', address);
setTimeout(() => document.querySelector('#notice').replaceChildren(), 8000);
setTimeout(keepUpdating, EVERY_MS / 2);
