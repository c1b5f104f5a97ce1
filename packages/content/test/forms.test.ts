import { expect, it } from 'vitest';
import { formsOf } from '../src/index.ts';
import { pageOf } from './page-of.ts';

const formsIn = (html) => formsOf(pageOf(html, 'text/html', {}, 'https://app.example/login?next=1'));
const sent = (html) => formsIn(html).map(({ values }) => `${new URLSearchParams(values)}`);

it.each([
  [
    'inputs',
    '<input type=hidden name=t value="a&amp;b"><input name=u><input value=x><input name=d disabled>',
    't=a%26b&u=',
  ],
  [
    'boxes',
    '<input type=checkbox name=a checked><input type=checkbox name=b><input type=RADIO name=c value=2 checked>',
    'a=on&c=2',
  ],
  ['a list', '<select name=s><option>en<option value=de selected>German</select>', 's=de'],
  ['a list with no choice made', '<select name=s><optgroup><option> en <option>de</select>', 's=en'],
  [
    'lists of several',
    '<select name=s multiple><option selected>a<option selected>b</select><select name=n multiple><option>a</select>',
    's=a&s=b',
  ],
  ['a text area', '<textarea name=t>a b</textarea>', 't=a+b'],
  [
    'the first submit button',
    '<button type=button name=a></button><button name=b value=1></button><input type=submit name=c>',
    'b=1',
  ],
])('sends %s as a browser does', (_, controls, expected) => {
  expect(sent(`<form>${controls}</form>`)).toEqual([expected]);
});

it('gives a form the controls that name it, and those that a table has moved out of it', () => {
  expect(
    sent('<input form=b name=x><form><input name=y><input form=b name=z></form><form id=b> </form><input name=w>'),
  ).toEqual(['y=', 'x=&z=']);
  expect(
    formsIn('<table><form action=in><tr><td><input type=password name=p></form></table><form><input name=q></form>'),
  ).toEqual([
    { action: 'https://app.example/in', names: ['p'], hasPassword: true, values: [['p', '']] },
    { action: 'https://app.example/login?next=1', names: ['q'], hasPassword: false, values: [['q', '']] },
  ]);
});
