// Tells a sign-in page from a page that merely has a login box.
import { unescape as percentDecoded } from 'node:querystring';
import { findElements } from '../html/query.ts';
import { NOT_SHOWN } from '../html/text.ts';
import { ancestorsOf, attributeOf, childrenOf, type Element, isElement, isText, type Parent } from '../html/tree.ts';
import type { Page } from '../page/page.ts';

/** A whole part of an address, such as `login`, `sign_in`, `wp-login.php` or `ServiceLogin`, but not `login-tips`. */
const SIGN_IN =
  /^((wp|user|users|account|customer|member|members|admin|service|sso|auth|secure|client|my)[-_.]?)?(log[-_]?[io]n|sign[-_]?[io]n|anmelden|anmeldung|connexion|inloggen|accedi|entrar|iniciar[-_]sesion)([-_]?(form|page|required))?(\.\w{2,6})?$/i;
/** These say so only at the end of a path, since `/auth/` and `/sessions/` begin the paths of other pages too. */
const SIGN_IN_PATH = /\/(sessions?\/new|auth|authenticate|authorize|sso)\/?$/i;
/** The parameters in which a site with one script names its page, as in `index.php?route=account/login`. */
const NAMES_THE_PAGE = /^(route|r|action|act|do|page|p|view|task|controller|mode|module|mod|op|option|title)$/i;
const NAMES_THE_WAY_BACK = /next|return|redir|continue|back|dest|goto|came_?from|^service$/i;

const AROUND_THE_CONTENT = new Set(['header', 'nav', 'aside', 'footer', 'dialog']);
const NAMED_AS_AROUND =
  /(^|[\s_-])(header|banner|masthead|topbar|nav|navbar|navigation|menu|sidebar|footer|modal|dialog|dropdown|popup)($|\s)/i;
/** A sign-in page has a heading and a few sentences beside its form. A page with more has content of its own. */
const MOST_CHARS_BESIDE_FORM = 600;

/** Whether an address is that of a sign-in page by its words, as `/users/sign_in` and `/index.php?route=login` are. */
export function saysSignIn({ pathname, searchParams, hash }: URL): boolean {
  const named = [...searchParams].flatMap(([name, value]) =>
    !value ? [name] : NAMES_THE_PAGE.test(name) ? [value] : [],
  );
  const parts = [percentDecoded(pathname), hash.split('?')[0], ...named].join('/').split(/[/;:#]/);
  return SIGN_IN_PATH.test(pathname) || parts.some((part) => SIGN_IN.test(part));
}

/** Whether an address names the page to return to, as `/gate?next=/orders` does. `?next=2` names none. */
export function carriesWayBack({ searchParams }: URL, asked: URL): boolean {
  return [...searchParams].some(([name, value]) => {
    const target = percentDecoded(value);
    if (NAMES_THE_WAY_BACK.test(name) && /^(\/|https?:\/\/)/i.test(target)) return true;
    return (
      target !== '' &&
      !/^\d+$/.test(target) &&
      asked.pathname !== '/' &&
      URL.parse(target, asked.origin)?.pathname === asked.pathname
    );
  });
}

/** Whether a redirect from `asked` may have led to a sign-in page that was not asked for. Only the page itself can tell. */
export function mayLeadToSignIn(asked: URL, target: URL): boolean {
  const isSignInHost = ({ hostname }: URL): boolean => SIGN_IN.test(hostname.split('.')[0] ?? '');
  if (saysSignIn(asked) || (isSignInHost(asked) && asked.pathname === '/')) return false;
  if (saysSignIn(target) || (isSignInHost(target) && !isSignInHost(asked))) return true;
  // A redirect that adds a final slash, or changes the scheme, keeps the way back that was asked for.
  const addsParameter = [...target.searchParams].some(([name, value]) => !asked.searchParams.has(name, value));
  return addsParameter && carriesWayBack(target, asked);
}

const isAroundTheContent = (element: Element): boolean =>
  AROUND_THE_CONTENT.has(element.tagName) ||
  (!['html', 'body', 'main'].includes(element.tagName) &&
    ['id', 'class', 'role'].some((name) => NAMED_AS_AROUND.test(attributeOf(element, name) ?? '')));

/** How much text a page has outside its forms, links, header and so on. */
function contentChars(parent: Parent): number {
  let chars = 0;
  for (const child of childrenOf(parent)) {
    if (isText(child)) chars += child.value.trim().length;
    if (!isElement(child) || NOT_SHOWN.has(child.tagName) || ['head', 'form', 'a'].includes(child.tagName)) continue;
    if (!isAroundTheContent(child)) chars += contentChars(child);
  }
  return chars;
}

/**
 * Whether a form, or a field, is a box beside the page's content, as in a header. A sign-in page may put its form in a
 * dialog or a side panel too, but has then next to nothing beside it.
 */
export function isLoginBox(page: Page, element: Element): boolean {
  const around = [element, ...ancestorsOf(element)].filter(isAroundTheContent);
  if (around.length === 0) return false;
  const inHeader = around.some(({ tagName }) => tagName === 'header' || tagName === 'nav');
  return contentChars(page.tree.root) > (inHeader ? 0 : MOST_CHARS_BESIDE_FORM);
}

/** Nearly every page fails this test, which needs no tree. */
export const mayAskForPassword = (page: Page): boolean =>
  page.format !== 'text' && /type\s*=\s*["']?password/i.test(page.text ?? '');

/** Whether the URL that was asked for has been redirected to a sign-in page. */
export function isRedirectedToSignIn(page: Page, askedUrl: string): boolean {
  if (askedUrl === page.url) return false;
  const [asked, final] = [URL.parse(askedUrl), URL.parse(page.url)];
  if (!asked || !final || !mayLeadToSignIn(asked, final) || !mayAskForPassword(page)) return false;
  const isPassword = (input: Element): boolean =>
    input.tagName === 'input' && attributeOf(input, 'type')?.toLowerCase() === 'password';
  return findElements(page.tree.root, isPassword, 10).some((field) => !isLoginBox(page, field));
}
