import { messageOf } from '@steadfetch/core';
import { cssSelect } from '../libraries.ts';
import { showValue } from '../problems.ts';

export function selectorProblem(selector: string): string | undefined {
  const bad = `has a bad CSS selector, ${showValue(selector)}`;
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
