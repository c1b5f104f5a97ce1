import { expect, it } from 'vitest';
import { formsOf, submissionOf } from '../src/index.ts';
import { pageOf } from './page-of.ts';

const formsIn = (html) => formsOf(pageOf(html, 'text/html', {}, 'https://app.example/login?next=1'));
const submitted = (html, typed = {}, type = 'text/html') =>
  formsOf(pageOf(html, type, {}, 'https://app.example/login?next=1'), typed).map((form) => {
    const submission = submissionOf(form, typed);
    return {
      ...submission,
      url: submission?.url.href,
      body: submission?.method === 'POST' ? submission.body.toString('latin1') : null,
    };
  });
const sent = (html, typed = {}, type = 'text/html') => submitted(html, typed, type).map(({ body }) => body);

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
  ['a text area', '<textarea name=t>\n a\nb </textarea>', 't=+a%0D%0Ab+'],
  [
    'line ends',
    '<input type=hidden name=h value="a&#10;b&#13;c"><input name=t value="a&#10;b">',
    'h=a%0D%0Ab%0D%0Ac&t=ab',
  ],
  [
    'a disabled fieldset',
    '<fieldset disabled><legend><input name=a></legend><legend><input name=b></legend><p><input name=c></fieldset>',
    'a=',
  ],
  [
    'a list that begins disabled',
    '<select name=s><option disabled>a<optgroup disabled><option>b</optgroup><option>c</select>',
    's=c',
  ],
  [
    'a disabled choice, and a list box',
    '<select name=s><option disabled selected>a<option>b</select><select name=t size=2><option>a</select>',
    '',
  ],
  ['_charset_ and dirname', '<input type=hidden name=_charset_><input name=u dirname=d>', '_charset_=UTF-8&u=&d=ltr'],
  ['an image button', '<input type=image name=go value=1><button name=b></button>', 'go.x=0&go.y=0'],
  ['an image button with no name', '<input type=image><input name=u>', 'x=0&y=0&u='],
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
  ).toMatchObject([
    { action: 'https://app.example/in', names: ['p'], passwords: 1 },
    { action: 'https://app.example/login?next=1', names: ['q'], passwords: 0 },
  ]);
});

it('puts typed values in the places of their fields, and presses the button that they name', () => {
  const form = `<form><input name=u value=guest><input type=hidden name=keep value=0><input type=checkbox name=keep checked>
    <button name=do value=reset formaction=/reset></button><button name=do value=in formaction=/in></button></form>`;
  expect(submitted(form, { more: 'x', do: 'in', keep: '1', u: 'me' })).toMatchObject([
    { url: 'https://app.example/in', body: 'u=me&keep=1&do=in&more=x' },
  ]);
});

it.each([
  ['<form method=get action="/in?old=1#top">', '', { method: 'GET', url: 'https://app.example/in?p=%C3%A9' }],
  [
    '<form method=get action=/a>',
    '<button formmethod=POST formaction="">',
    { method: 'POST', url: 'https://app.example/login?next=1' },
  ],
  ['<form enctype=text/plain>', '', { contentType: 'text/plain', body: 'p=\xc3\xa9\r\n' }],
  [
    '<form enctype=text/plain>',
    '<button formenctype=other>',
    { contentType: 'application/x-www-form-urlencoded', body: 'p=%C3%A9' },
  ],
])('takes the method, the action and the type from %s%s', (form, button, expected) => {
  expect(submitted(`${form}<input name=p>${button}</form>`, { p: 'é' })).toMatchObject([expected]);
});

it.each([
  ['', 'latin1', '_charset_=windows-1252&p=%E9%26%2326085%3B'],
  ['accept-charset="none utf-8"', 'latin1', '_charset_=UTF-8&p=%C3%A9%E6%97%A5'],
  ['accept-charset=sjis', 'utf-8', '_charset_=Shift_JIS&p=%26%23233%3B%93%FA'],
  ['accept-charset=utf-16', 'latin1', '_charset_=UTF-8&p=%C3%A9%E6%97%A5'],
])('encodes <form %s> on a page in %s', (attribute, charset, expected) => {
  const form = `<form ${attribute}><input type=hidden name=_charset_><input name=p></form>`;
  expect(sent(form, { p: 'é日' }, `text/html; charset=${charset}`)).toEqual([expected]);
});

it('writes a multipart body that another parser reads', async () => {
  const [form] = formsIn('<form enctype=multipart/form-data><input name=p><input type=file name=f></form>');
  const submission = form && submissionOf(form, { p: 'é 100%41"' });
  if (submission?.method !== 'POST') throw new Error('it is not posted');
  const read = await new Response(submission.body, { headers: { 'content-type': submission.contentType } }).formData();
  expect([read.get('p'), read.has('f')]).toEqual(['é 100%41"', true]);
});
