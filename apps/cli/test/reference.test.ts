// After a change to a command or a flag, `npx vitest run reference --update` writes the docs again.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { formatted } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { program } from '../src/program.ts';

const PAGE = fileURLToPath(new URL('../../../docs/commands.md', import.meta.url));

const leavesOf = (command) => (command.commands.length > 0 ? command.commands.flatMap(leavesOf) : [command]);
const nameOf = (command) =>
  command.parent === program ? command.name() : `${command.parent.name()} ${command.name()}`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** Help is plain text, so its flags, variables, patterns and paths are marked as code here. */
const markdown = (text) =>
  text.replace(/--[a-z-]+|\b[A-Z]+_[A-Z_]+\b|\S*\*(\S*\w)?|(?<= )\/\w+/g, (word) => `\`${word}\``);

function rowOf({ flags, description, argChoices, defaultValue }) {
  const choices = argChoices?.length <= 5 ? `. One of ${argChoices.map((one) => `\`${one}\``).join(', ')}` : '';
  const fallback = defaultValue === undefined ? '' : ` (default: ${defaultValue})`;
  return `| \`${flags}\` | ${markdown(capital(description))}${fallback}${choices} |`;
}

/** A flag is described under the first command that has it. `described` maps its row to that command. */
function sectionOf(command, described) {
  const name = nameOf(command);
  const options = command.options.filter(({ long }) => long !== '--json');
  const rows = options.map(rowOf).filter((row) => !described.has(row));
  const borrowed = [...new Set(options.flatMap((option) => described.get(rowOf(option)) ?? []))].map((owner) => {
    const flags = options.filter((option) => described.get(rowOf(option)) === owner).map(({ long }) => `\`${long}\``);
    return `It takes ${new Intl.ListFormat('en-GB').format(flags)} as [\`${owner}\`](#${owner.replace(' ', '-')}) does.`;
  });
  for (const row of rows) described.set(row, name);
  const json = options.length < command.options.length ? ' [--json]' : '';
  const usage = `steadfetch ${name} ${command.usage().replace('[options]', options.length > 0 ? '[flags]' : '')}${json}`;
  return [
    `### ${name}`,
    `\`${usage.replace(/ +/g, ' ').trim()}\``,
    [markdown(command.description()), ...borrowed].join('\n'),
    ...(rows.length > 0 ? [['| Flag | Meaning |', '| --- | --- |', ...rows].join('\n')] : []),
  ].join('\n\n');
}

test("the manual's commands and flags are current", async () => {
  const described = new Map();
  const sections = leavesOf(program).map((command) => sectionOf(command, described));
  const page = readFileSync(PAGE, 'utf8').replace(
    /(?<=<!-- commands -->).*(?=<!-- end -->)/s,
    () => `\n\n${sections.join('\n\n')}\n\n`,
  );
  await expect(formatted(PAGE, page)).toMatchFileSnapshot(PAGE);
});
