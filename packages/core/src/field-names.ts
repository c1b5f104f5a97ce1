// Which fields a policy can give. A field of a list's items is named like `items.price`.
import type { Extract, Policy } from './settings.ts';

function namesIn(rules: Extract, prefix = ''): { name: string; isOpen: boolean }[] {
  return Object.entries(rules).flatMap(([key, written]) => {
    const rule = Array.isArray(written) ? written[0] : written;
    const name = prefix + key;
    const hasFields = typeof rule === 'object' && rule !== null && 'fields' in rule;
    return [{ name, isOpen: !hasFields }, ...(hasFields ? namesIn(rule.fields, `${name}.`) : [])];
  });
}

/** The fields that the policies' rules name, and a test of whether their pages may have a field. */
export function fieldsOfPolicies(...policies: Policy[]): { names: string[]; mayHave(field: string): boolean } {
  const targets = policies.flatMap(({ defaults = {}, targets = {} }) => [defaults, ...Object.values(targets)]);
  const fields = targets.flatMap(({ extract }) => namesIn(extract ?? {}));
  // A parser may return any field, and a plain rule may take a list from JSON, with whatever fields its items have.
  const hasParser = targets.some(({ parser }) => parser);
  return {
    names: [...new Set(fields.map(({ name }) => name))],
    mayHave: (field) =>
      hasParser || fields.some(({ name, isOpen }) => field === name || (isOpen && field.startsWith(`${name}.`))),
  };
}
