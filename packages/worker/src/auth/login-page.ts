import {
  carriesWayBack,
  type Form,
  formsOf,
  isLoginBox,
  mayAskForPassword,
  type Page,
  saysSignIn,
} from '@steadfetch/content';

const pathOf = ({ origin, pathname }: URL): string => origin + pathname;

/** How sure it is that an address is the login page's. `maybe` is for one such as `/`, which may serve members too. */
type Match = 'yes' | 'maybe' | 'no';

/** What a sign-in has seen of a site's login page, by which it knows that page when the site sends it again. */
export class LoginPage {
  /** Where the form was asked for, and where it was found. */
  #addresses: URL[];
  readonly #form: Omit<Form, 'element'>;
  /** The form that was filled in is a box beside a page's content, which the site shows to guests alone. */
  readonly isBox: boolean;

  /** `typed` is what was filled in. */
  constructor(
    asked: URL,
    page: Page,
    { element, ...form }: Form,
    private readonly typed: Record<string, string>,
  ) {
    this.#addresses = [asked, new URL(page.url)];
    this.#form = form;
    this.isBox = isLoginBox(page, element);
  }

  /** Whether `url` is the login page's address. `from` is the URL that redirects there. */
  isAt(url: URL, from: URL): Match {
    const onPath = this.#addresses.filter((address) => pathOf(address) === pathOf(url));
    if (onPath.length > 0 && saysSignIn(url)) return 'yes';
    const hasItsQuery = onPath.some(({ searchParams }) =>
      [...searchParams].every(([name, value]) => url.searchParams.has(name, value)),
    );
    if (hasItsQuery && carriesWayBack(url, from)) return 'yes';
    return onPath.some(({ search }) => search === url.search) ? 'maybe' : 'no';
  }

  /** How a page shows the login form: in place of its content, or in a box beside that. */
  shownIn(page: Page): 'in_place' | 'box' | null {
    const forms = this.#form.passwords === 0 || mayAskForPassword(page) ? formsOf(page, this.typed) : [];
    const same = forms.filter((form) => this.#isSameForm(form));
    if (same.length > 0) return same.every(({ element }) => isLoginBox(page, element)) ? 'box' : 'in_place';
    // Members get another page at this address, so a redirect there does not mean that they are signed out.
    if (page.answer.status === 200 && page.answer.body.length > 0)
      this.#addresses = this.#addresses.filter((address) => address.href !== page.url || saysSignIn(address));
    return null;
  }

  /** After a wrong password a form may gain or lose other fields, such as a captcha, so only the typed ones are compared. */
  #isSameForm(other: Form): boolean {
    const form = this.#form;
    const hasSameFields = Object.keys(this.typed).every(
      (name) => form.names.includes(name) === other.names.includes(name),
    );
    if (!hasSameFields || form.passwords !== other.passwords) return false;
    if (form.action === other.action) return true;
    // An action may hold a token or the way back. It may also be the address of whichever page shows the form.
    const [ours, theirs] = [new URL(form.action), URL.parse(other.action)];
    const samePath = theirs !== null && pathOf(ours) === pathOf(theirs);
    if (samePath && saysSignIn(ours) && saysSignIn(theirs)) return true;
    const sameHandler = samePath && saysSignIn(ours) === saysSignIn(theirs);
    return form.button === other.button && (sameHandler || (form.postsToItself && other.postsToItself));
  }
}
