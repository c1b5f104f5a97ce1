// The keys of a target that steer a crawl.
import type { Next, Target } from '@steadfetch/core';
import type { z } from 'zod';
import { showValue } from '../problems.ts';
import { extractRuleProblem } from './extract-rules.ts';
import { list, optional, section, text, whole } from './fields.ts';
import { pointerProblem } from './selectors.ts';

const MAX_RULES = 100;
const MAX_PARAMS = 500;

/** The rule that gives the URL of the element that `next.selector` names. */
export const hrefRule = (selector: string): string =>
  /^\/|::|(?<!\\)@[A-Za-z_][\w:.-]*$/.test(selector) ? selector : `${selector}@href`;

function linkRuleProblem(rule: string): string | undefined {
  const last =
    rule
      .trim()
      .split(/[\s>+~,]+(?![^[(]*[\])])/)
      .at(-1) ?? '';
  const takesText = hrefRule(rule) !== rule && /^a(?![\w-])/i.test(last);
  return (
    extractRuleProblem(rule) ??
    (takesText ? `takes a link's text, not its URL; write ${showValue(hrefRule(rule))}` : undefined)
  );
}

function paramProblem(name: string): string | undefined {
  if (!/[=&;?#\s]/.test(name)) return undefined;
  return `must be one parameter's name, such as gclid or "utm_*", not ${showValue(name)}`;
}

const NEXT_FORMS = '{ selector }, { param, until_empty, step } or { json, param }';

function checkNext(next: Record<string, unknown>, context: z.RefinementCtx): void {
  const say = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', path, message });
  const given = (...keys: string[]): string[] => keys.filter((key) => key in next);
  const [form, otherForm] = given('selector', 'until_empty', 'json');
  const places = given('param', 'body');
  const [besideSelector] = form === 'selector' ? given('param', 'body', 'while') : [];
  const isNumbered = form === 'until_empty' || (!form && 'while' in next);
  if (!form && !isNumbered) say(`is missing; add it for a cursor, or write one of ${NEXT_FORMS}`, 'json');
  else if (otherForm) say(`has both ${form} and ${otherForm}; write one of ${NEXT_FORMS}`);
  else if (besideSelector) say(`does not go with selector; write one of ${NEXT_FORMS}`, besideSelector);
  else if (places.length > 1) say('has both param and body; keep body for a JSON body, or param for a form or a query');
  else if (isNumbered && places.length === 0) say('is missing; name the parameter that numbers the pages', 'param');
  else if ('step' in next && !isNumbered) say('is for numbered pages; add until_empty, or remove it', 'step');
}

function bodyPointerProblem(pointer: string): string | undefined {
  return pointerProblem(pointer) ?? (/\/\*(\/|$)/.test(pointer) ? 'must name one place; remove the "*"' : undefined);
}

type CrawlKeys = Required<Pick<Target, 'links' | 'next' | 'drop_params'>>;

export function crawlShape(): { [Key in keyof CrawlKeys]: z.ZodType<CrawlKeys[Key]> } {
  const next = section(
    optional({
      selector: text((selector) => extractRuleProblem(hrefRule(selector))).describe(
        'A CSS selector for the link to the next page.',
      ),
      json: text(pointerProblem).describe("A JSON pointer to the next page's cursor."),
      param: text().describe(
        'The parameter that takes the cursor or the number, in a form that has it or else in the query. With neither this nor `body`, the cursor is a URL.',
      ),
      body: text(bodyPointerProblem).describe(
        "A JSON pointer to the place in the request's body that takes the cursor or the number.",
      ),
      while: text(pointerProblem).describe('A JSON pointer. The pages end where its value is false, null or absent.'),
      until_empty: text(extractRuleProblem).describe(
        "An extraction rule for a page's items. The numbered pages end at the first where it finds none.",
      ),
      step: whole(1, 1e9).describe('What is added to the number for each page. The default is 1.'),
    }),
  ).superRefine(checkNext) as z.ZodType<Next>;
  return {
    links: list(text(linkRuleProblem), `[".product a@href"], of up to ${MAX_RULES} rules`)
      .max(MAX_RULES)
      .nullable()
      .describe('Extraction rules for the links that `--follow links` takes from a page. With null: every link.'),
    next: next.nullable().describe('Where a crawl finds the next page.'),
    drop_params: list(text(paramProblem), `[gclid, "utm_*"], of up to ${MAX_PARAMS} names`)
      .max(MAX_PARAMS)
      .describe('Parameters that are taken out of found links, from the query or after a `;`, in any letter case.'),
  };
}
