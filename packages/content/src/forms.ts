import type { Page } from './page.ts';
import { findElements } from './query.ts';
import { textOf } from './text.ts';
import { ancestorsOf, attributeOf, type Element } from './tree.ts';
import { resolveOn } from './urls.ts';

/** A form as a browser would submit it if nothing were typed. */
export interface Form {
  /** The absolute URL that it is sent to. */
  action: string;
  /** The names of all its fields, also of those that are empty. */
  names: string[];
  hasPassword: boolean;
  values: [string, string][];
}

const FORMS_AND_CONTROLS = new Set(['form', 'input', 'button', 'select', 'textarea']);
const BUTTON_TYPES = new Set(['submit', 'image', 'button', 'reset']);

const has = (element: Element, name: string): boolean => attributeOf(element, name) !== undefined;
const nameOf = (control: Element): string => attributeOf(control, 'name') ?? '';
const isForm = ({ tagName }: Element): boolean => tagName === 'form';
const typeOf = (control: Element): string =>
  attributeOf(control, 'type')?.toLowerCase() ?? (control.tagName === 'button' ? 'submit' : 'text');

/** What a control sends. A box that is not checked sends nothing, and a list may send several values. */
function valuesOf(control: Element): string[] {
  if (control.tagName === 'textarea') return [textOf(control)];
  if (control.tagName === 'select') {
    const options = findElements(control, ({ tagName }) => tagName === 'option');
    const selected = options.filter((option) => has(option, 'selected'));
    const chosen = has(control, 'multiple') ? selected : [...selected.slice(-1), ...options].slice(0, 1);
    return chosen.map((option) => attributeOf(option, 'value') ?? textOf(option));
  }
  const value = attributeOf(control, 'value');
  if (!['checkbox', 'radio'].includes(typeOf(control))) return [value ?? ''];
  return has(control, 'checked') ? [value ?? 'on'] : [];
}

/** Each form with its controls: those that name its id, and those within it. */
function controlsByForm(page: Page): Map<Element, Element[]> {
  const elements = page.elements(FORMS_AND_CONTROLS);
  const forms = elements.filter(isForm);
  const byId = new Map(forms.map((form) => [attributeOf(form, 'id'), form]));
  const controls = new Map(forms.map((form): [Element, Element[]] => [form, []]));
  // In `<table><form><tr><td><input>` the tree has an empty form, and a browser still sends the inputs that follow it.
  let emptied: Element | undefined;
  for (const element of elements) {
    if (isForm(element)) {
      emptied = element.childNodes.length === 0 ? element : undefined;
      continue;
    }
    const id = attributeOf(element, 'form');
    const form = id === undefined ? (ancestorsOf(element).find(isForm) ?? emptied) : byId.get(id);
    if (form && !has(element, 'disabled')) controls.get(form)?.push(element);
  }
  return controls;
}

export function formsOf(page: Page): Form[] {
  return [...controlsByForm(page)].map(([form, controls]) => {
    const fields = controls.filter((control) => nameOf(control) && !BUTTON_TYPES.has(typeOf(control)));
    // Pressing Enter submits a form with its first submit button, and some sites look for that button's name.
    const button = controls.filter((control) => typeOf(control) === 'submit').slice(0, 1);
    const action = attributeOf(form, 'action');
    return {
      action: action ? (resolveOn(page, action)?.href ?? action) : page.url,
      names: fields.map(nameOf),
      hasPassword: fields.some((field) => typeOf(field) === 'password'),
      values: [...fields, ...button.filter(nameOf)].flatMap((control) =>
        valuesOf(control).map((value): [string, string] => [nameOf(control), value]),
      ),
    };
  });
}
