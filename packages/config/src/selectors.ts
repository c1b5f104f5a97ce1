import { messageOf } from '@steadfetch/core';
import { cssSelect } from './libraries.ts';
import { showValue } from './problems.ts';

export type ExtractRule = { pointer: string } | { selector: string; attribute: string | undefined };

const ATTRIBUTE = /(?<!\\)@([A-Za-z_][\w:.-]*)$/;

/** Takes apart one value of `extract`. */
export function readExtractRule(rule: string): ExtractRule {
  if (rule.startsWith('/')) return { pointer: rule };
  const match = ATTRIBUTE.exec(rule);
  return { selector: rule.slice(0, match?.index).trim(), attribute: match?.[1] };
}

export function selectorProblem(selector: string): string | undefined {
  const bad = `has a bad CSS selector, ${showValue(selector)}`;
  if (/::(text|attr)/.test(selector)) return `${bad}; write "a" for an element's text, and "a@href" for an attribute`;
  // css-select reads a missing last part as `*`.
  if (/(^|(?<!\\)[>+~,])$/.test(selector.trim())) return `${bad}; it must end with the element to take`;
  try {
    cssSelect().compile(selector);
    return undefined;
  } catch (error) {
    return `${bad} (${messageOf(error).trim().split('\n')[0]?.slice(0, 80)}); write one such as "p.price"`;
  }
}

export function pointerProblem(pointer: string): string | undefined {
  if (pointer.startsWith('/') && !/~(?![01])/.test(pointer)) return undefined;
  return `must be a JSON pointer such as /items/0/id (in a name, ~0 is "~" and ~1 is "/"), not ${showValue(pointer)}`;
}

export function extractRuleProblem(text: string): string | undefined {
  if (/^\/\/|^\/.*(\[@|\/text\(\))|^\$[.[]/.test(text)) {
    return `looks like XPath or JSONPath, ${showValue(text)}; write a CSS selector, or a JSON pointer such as /items/0/id`;
  }
  const rule = readExtractRule(text);
  return 'pointer' in rule ? pointerProblem(rule.pointer) : selectorProblem(rule.selector);
}
