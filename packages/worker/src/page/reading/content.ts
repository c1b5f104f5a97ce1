// Reading a page is a function of plain data, so that it can run on any thread, and on a stored body as on a fresh one.
import {
  type DocumentText,
  extract,
  findLinks,
  garbled,
  isRedirectedToSignIn,
  Page,
  type Unreadable,
  unmet,
} from '@steadfetch/content';
import type {
  Answer,
  CrawlOptions,
  FoundLinks,
  Headers,
  JsonObject,
  Result,
  Settings,
  UrlRecord,
} from '@steadfetch/core';
import { filesIn } from '@steadfetch/core';
import { TOO_MANY_FILES, withFileLinks } from './files.ts';

/** The fields of a page's result that do not come from its answer. */
export type ResultFields = Omit<Result, 'final_url' | 'http_status' | 'content_type' | 'body' | 'body_base64' | 'data'>;

export interface PageInput {
  /** The final URL. */
  url: string;
  /** The URL that was asked for. */
  askedUrl: string;
  /** The worker's sign-in has recognised the page as its login form. */
  isLoginForm: boolean;
  answer: Answer;
  /** The text of a body that is a document, where a rule or a parser may ask for it. */
  document?: DocumentText;
  rules: Pick<Settings, 'charset' | 'locale' | 'extract' | 'expect'>;
  /** Null where the run reads no links. */
  crawl:
    | (Pick<CrawlOptions, 'follow' | 'checkLinks'> &
        Pick<Settings, 'links' | 'next'> & { signedIn?: boolean; request?: UrlRecord })
    | null;
}

/** The fields that are null although the page has something for them. */
export type UnreadableFields = [field: string, why: Unreadable][];

export type Reading =
  /** `data` is null where neither rules nor a hook applied. `followed` is what its parser follows. */
  | {
      type: 'read';
      data: JsonObject | null;
      unreadable?: UnreadableFields;
      /** The fields to which its parser gave a date. No rule of the policy tells an export of those. */
      dateFields?: string[];
      links: FoundLinks | null;
      followed: UrlRecord[];
    }
  /** The page is not the one that was wanted. One that failed `expect` has the `data` that was found, whose fields are counted. */
  | { type: 'invalid'; why: string; data?: JsonObject | null; unreadable?: UnreadableFields }
  /** The reading itself went wrong, which says nothing about the host. */
  | { type: 'unreadable'; why: string };

/** The user's code, which gets the page and the rules' data. */
export type Hook = (
  page: Page,
  data: JsonObject,
) => Promise<
  | { type: 'data'; data: JsonObject; followed: UrlRecord[]; files: string[]; dateFields: string[] }
  | Exclude<Reading, { type: 'read' }>
>;

export const LOGIN_FORM_IN_PLACE =
  "the site sent its login form in the page's place; check that the account in auth.form may see this page";
const REDIRECTED_TO_SIGN_IN = 'it redirects to a sign-in page; sign in to the host with auth, or check its credentials';

export const isEmpty = (record: object): boolean => Object.keys(record).length === 0;

/** Applies `extract`, then the hook, then `expect`, and finds the links. All of them share one parse. */
export async function readContent(input: PageInput, hook?: Hook): Promise<Reading> {
  const { url, askedUrl, isLoginForm, answer, rules, crawl } = input;
  const page = new Page(url, answer, rules.charset, rules.locale);
  page.document = input.document;
  if (isLoginForm) return { type: 'invalid', why: LOGIN_FORM_IN_PLACE };
  if (isRedirectedToSignIn(page, askedUrl)) return { type: 'invalid', why: REDIRECTED_TO_SIGN_IN };
  const extracted = isEmpty(rules.extract) ? null : extract(page, rules.extract);
  // They are taken before the hook, which may change the data in place.
  const files = Object.entries(extracted ?? {}).flatMap(([name, value]) => filesIn(value, rules.extract[name]));
  const hooked = hook && (await hook(page, extracted ?? {}));
  if (page.documentFault) return { type: 'unreadable', why: page.documentFault };
  if (hooked && hooked.type !== 'data') return hooked;
  const data = hooked?.data ?? extracted;
  // The policy is at fault here, so this must open no breaker.
  const misread = data && garbled(page, data);
  if (misread) return { type: 'unreadable', why: misread };
  const why = unmet(page, rules.expect, data ?? {});
  const unreadable = page.unreadable.size > 0 ? [...page.unreadable] : undefined;
  if (why) return { type: 'invalid', why, data, unreadable };
  const links = withFileLinks(crawl && findLinks(page, crawl, crawl), files.concat(hooked?.files ?? []));
  if (links === undefined) return { type: 'unreadable', why: TOO_MANY_FILES };
  return {
    type: 'read',
    data,
    unreadable,
    dateFields: hooked?.dateFields,
    links,
    followed: hooked?.followed ?? [],
  };
}

/** The page as the user's code sees it. */
export function resultOf(fields: ResultFields, page: Page, data: JsonObject): Result & { headers: Headers } {
  const { raw } = page.stored();
  return {
    ...fields,
    final_url: page.url,
    http_status: page.answer.status,
    content_type: page.contentType,
    body: page.text,
    ...(raw && { body_base64: raw.toString('base64') }),
    data,
    headers: page.answer.headers,
  };
}
