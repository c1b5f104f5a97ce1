// Reads a page's forms by the HTML standard's rules for form submission.

import { findElements } from '../html/query.ts';
import { textOf } from '../html/text.ts';
import { ancestorsOf, attributeOf, childrenOf, type Element, isText } from '../html/tree.ts';
import type { Page } from '../page/page.ts';
import { resolveOn } from '../urls.ts';

/** A name and its value. The value is null for a file input, where no file is chosen. */
export type FormEntry = [name: string, value: string | null];

/** A form as a browser would submit it if nothing were typed. */
export interface Form {
  element: Element;
  /** The absolute URL that it is sent to. */
  action: string;
  /** The action is the address of the form's own page, so it differs from page to page. */
  postsToItself: boolean;
  /** A form that names no method is one that a script posts, so only a stated GET puts a password in a URL. */
  method: 'GET' | 'POST';
  /** In lower case, and empty where the form names none. */
  enctype: string;
  /** The encodings that it accepts, the preferred one first. The last is its page's. */
  charsets: string[];
  /** The text of the button that submits it. */
  button: string;
  /** The names of all its fields, also of those that are empty. */
  names: string[];
  /** A login form has one password field. A form that changes a password has more. */
  passwords: number;
  entries: FormEntry[];
}

const FORMS_AND_CONTROLS = new Set(['form', 'input', 'button', 'select', 'textarea']);
const BUTTON_TYPES = new Set(['submit', 'image', 'button', 'reset']);

const has = (element: Element, name: string): boolean => attributeOf(element, name) !== undefined;
const nameOf = (control: Element): string => attributeOf(control, 'name') ?? '';
const isForm = ({ tagName }: Element): boolean => tagName === 'form';
const isSubmitButton = (control: Element): boolean => ['submit', 'image'].includes(typeOf(control));

function typeOf(control: Element): string {
  const type = attributeOf(control, 'type')?.toLowerCase() ?? 'text';
  return control.tagName === 'button' && type !== 'button' && type !== 'reset' ? 'submit' : type;
}

/** A disabled fieldset or group of options disables what is in it, except for a fieldset's first legend. */
function isDisabled(control: Element): boolean {
  const around = ancestorsOf(control);
  const disables = (group: Element): boolean =>
    ['fieldset', 'optgroup'].includes(group.tagName) &&
    has(group, 'disabled') &&
    !around.includes(childrenOf(group).find(({ nodeName }) => nodeName === 'legend') as Element);
  return has(control, 'disabled') || around.some(disables);
}

/** A drop-down list with no choice made shows its first option that is enabled. A disabled option is never sent. */
function chosenOptions(select: Element): Element[] {
  const options = findElements(select, ({ tagName }) => tagName === 'option');
  const selected = options.filter((option) => has(option, 'selected'));
  const isEnabled = (option: Element): boolean => !isDisabled(option);
  if (has(select, 'multiple')) return selected.filter(isEnabled);
  if (selected.length > 0 || Number(attributeOf(select, 'size')) > 1) return selected.slice(-1).filter(isEnabled);
  return options.filter(isEnabled).slice(0, 1);
}

/** What a control sends. A box that is not checked sends nothing, and a list may send several values. */
function entriesOf(control: Element): FormEntry[] {
  const [name, type, value] = [nameOf(control), typeOf(control), attributeOf(control, 'value')];
  if (type === 'image') return ['x', 'y'].map((axis) => [name ? `${name}.${axis}` : axis, '0']);
  if (!name) return [];
  if (control.tagName === 'select')
    return chosenOptions(control).map((option) => [
      name,
      attributeOf(option, 'value') ?? textOf(option).replace(/[\t\n\f\r ]+/g, ' '),
    ]);
  if (type === 'checkbox' || type === 'radio') return has(control, 'checked') ? [[name, value ?? 'on']] : [];
  if (type === 'file') return [[name, null]];
  if (type === 'submit') return [[name, value ?? (control.tagName === 'input' ? 'Submit' : '')]];
  const isTextArea = control.tagName === 'textarea';
  const text = isTextArea
    ? childrenOf(control)
        .map((node) => (isText(node) ? node.value : ''))
        .join('')
    : (value ?? '');
  const own: FormEntry = [name, isTextArea || type === 'hidden' ? text : text.replace(/[\r\n]/g, '')];
  const direction = attributeOf(control, 'dirname');
  return direction ? [own, [direction, 'ltr']] : [own];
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
      emptied = element.firstChild ? undefined : element;
      continue;
    }
    const id = attributeOf(element, 'form');
    const form = id === undefined ? (ancestorsOf(element).find(isForm) ?? emptied) : byId.get(id);
    if (form && !isDisabled(element)) controls.get(form)?.push(element);
  }
  return controls;
}

/** Each form is submitted with its first submit button, as Enter does, unless `typed` names another by its name and value. */
export function formsOf(page: Page, typed: Record<string, string> = {}): Form[] {
  return [...controlsByForm(page)].map(([element, controls]) => {
    const buttons = controls.filter(isSubmitButton);
    const isNamed = (one: Element): boolean => typed[nameOf(one)] === (attributeOf(one, 'value') ?? '');
    const button = buttons.find(isNamed) ?? buttons[0];
    const setting = (name: string): string =>
      ((button && attributeOf(button, `form${name}`)) ?? attributeOf(element, name) ?? '').trim();
    const sent = controls.filter((control) => control === button || !BUTTON_TYPES.has(typeOf(control)));
    const fields = sent.filter((control) => control !== button && nameOf(control));
    const action = setting('action') ? (resolveOn(page, setting('action'))?.href ?? setting('action')) : page.url;
    return {
      element,
      action,
      postsToItself: action.split('#')[0] === page.url,
      method: setting('method').toLowerCase() === 'get' ? 'GET' : 'POST',
      enctype: setting('enctype').toLowerCase(),
      charsets: [...(attributeOf(element, 'accept-charset')?.match(/[^\s,]+/g) ?? []), page.encoding],
      button: button ? textOf(button) || (attributeOf(button, 'value') ?? '') : '',
      names: fields.map(nameOf),
      passwords: fields.filter((field) => typeOf(field) === 'password').length,
      entries: sent.flatMap(entriesOf),
    };
  });
}
