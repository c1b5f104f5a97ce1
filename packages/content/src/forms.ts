import { select } from './extract.ts';
import type { Page } from './page.ts';

/** A form as a browser would submit it if nothing were typed. */
export interface Form {
  /** The absolute URL that it is sent to. */
  action: string;
  /** The names of all its inputs, also of those that are empty. */
  names: string[];
  hasPassword: boolean;
  values: [string, string][];
}

interface Control {
  name: string;
  type: string | null;
  value: string | null;
  checked: string | null;
}

const CONTROL = { name: '@name', type: '@type', value: '@value', checked: '@checked' };
const FORMS = {
  each: 'form',
  fields: {
    action: '@action',
    inputs: {
      each: 'input[name]:not([disabled], [type=submit i], [type=image i], [type=button i], [type=reset i])',
      fields: CONTROL,
    },
    // Pressing Enter submits a form with its first submit button, and some sites look for that button's name.
    buttons: { each: 'input[type=submit i], button[type=submit i], button:not([type])', fields: CONTROL },
  },
};

const isToggle = ({ type }: Control): boolean => /^(checkbox|radio)$/i.test(type ?? '');

export function formsOf(page: Page): Form[] {
  const forms = select(page, FORMS) as unknown as { action: string | null; inputs: Control[]; buttons: Control[] }[];
  return forms.map(({ action, inputs, buttons }) => ({
    action: action || page.url,
    names: inputs.map(({ name }) => name),
    hasPassword: inputs.some(({ type }) => type?.toLowerCase() === 'password'),
    values: [...inputs, ...buttons.slice(0, 1)]
      .filter((control) => control.name && (!isToggle(control) || control.checked !== null))
      .map((control) => [control.name, control.value ?? (isToggle(control) ? 'on' : '')]),
  }));
}
