// After a change to the schema, `npx vitest run reference --update` writes the docs again.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { BUILT_IN } from '@steadfetch/core';
import { expect, test } from 'vitest';
import { formatted } from '../../testkit/src/format.ts';
import { parsePolicy, policyJsonSchema, Rules } from '../src/index.ts';

const docs = (name) => fileURLToPath(new URL(`../../../docs/${name}`, import.meta.url));
const schema = policyJsonSchema();
const manual = readFileSync(docs('policy.md'), 'utf8');

const expectFile = (name, text) => expect(formatted(docs(name), text)).toMatchFileSnapshot(docs(name));

function valuesOf(node) {
  if (node.anyOf) return node.anyOf.map(valuesOf).join(' or ');
  if (node.enum) return node.enum.map((value) => `\`${value}\``).join(' or ');
  if (node.prefixItems) return 'a list of one';
  if (node.type === 'array') return `a list (${valuesOf(node.items)})`;
  if ('minimum' in node) return `${node.type} ${node.minimum} to ${node.maximum.toLocaleString('en')}`;
  return { string: 'text', boolean: 'boolean', null: 'null' }[node.type] ?? 'a map';
}

function rowsOf(node, defaults, prefix = '') {
  return Object.entries(node.properties).flatMap(([name, key]) => {
    expect(key.description, name).toMatch(/\.$/);
    const map = [key, ...(key.anyOf ?? [])].find((one) => one.properties);
    const value = defaults?.[name];
    const shown =
      value === undefined || (map && value)
        ? ''
        : `\`${JSON.stringify(value).replaceAll(',', ', ').replaceAll('"', '')}\``;
    const row = `| \`${prefix}${name}\` | ${valuesOf(key)} |${defaults === null ? '' : ` ${shown} |`} ${key.description} |`;
    return [row, ...(map ? rowsOf(map, defaults && (value ?? {}), `${prefix}${name}.`) : [])];
  });
}

const tableOf = (node, defaults) =>
  [
    defaults
      ? '| Key | Values | Default | Meaning |\n| --- | --- | --- | --- |'
      : '| Key | Values | Meaning |\n| --- | --- | --- |',
    ...rowsOf(node, defaults),
  ].join('\n');

test('the JSON Schema is current', async () => {
  await expectFile('policy.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
});

test("the manual's tables are current", async () => {
  const tables = {
    top: tableOf(schema, { allow_private: false, deliver: null, notify: null }),
    target: tableOf(schema.$defs.target, BUILT_IN),
    route: tableOf(schema.properties.routes.additionalProperties, null),
  };
  const current = manual.replace(
    /<!-- keys: (\w+) -->.*?<!-- end -->/gs,
    (_, name) => `<!-- keys: ${name} -->\n${tables[name]}\n<!-- end -->`,
  );
  await expectFile('policy.md', current);
});

test("the manual's examples are valid", () => {
  const examples = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) =>
    parsePolicy(Buffer.from(text), 'policy.md'),
  );
  expect(examples).not.toEqual([]);
  for (const policy of examples) expect(() => new Rules({}, policy).check()).not.toThrow();
});
