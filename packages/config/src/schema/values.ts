// Each check returns the rest of a sentence that begins with the value's key, or nothing if the value is good.
// Those for URLs and headers never repeat the value, which may hold a credential.

import { isIP } from 'node:net';
import { SESSION_PLACEHOLDER, VARIABLE } from '@steadfetch/core';
import { encodings } from '../libraries.ts';
import { showValue } from '../problems.ts';
import { BUILT_IN_ROUTES } from '../routes/routes.ts';

const PROXY_SCHEMES = ['http', 'https', 'socks5', 'socks5h'];
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const FRAMING_HEADERS = ['content-length', 'transfer-encoding', 'keep-alive', 'upgrade', 'expect'];

export const hasVariable = (text: string): boolean => text.search(VARIABLE) >= 0;

export function variableProblem(text: string): string | undefined {
  if (!text.replace(VARIABLE, '').includes('${')) return undefined;
  return 'has a malformed variable; write ${NAME}, with letters, digits and _ in the name';
}

export function sessionProblem(text: string): string | undefined {
  if (!text.replace(SESSION_PLACEHOLDER, '').includes('{session:')) return undefined;
  return 'has a malformed {session:N}; N is the length of the id, from 1 to 64';
}

function urlProblem(text: string, schemes: string[], example: string): string | undefined {
  const malformed = variableProblem(text);
  if (malformed) return malformed;
  // Up to the last "@", since a proxy's password may hold any character. A web address may have an "@" in its path.
  const userinfo = schemes === PROXY_SCHEMES ? /^(?:\w+:\/\/)?(.*)@/s : /^(?:\w+:\/\/)?([^/?#]*)@/;
  const password = /:(.+)/s.exec(userinfo.exec(text)?.[1] ?? '')?.[1];
  if (password && password !== '{session}' && !hasVariable(password)) {
    return `holds a password, which would be stored; put it in the environment and write \${NAME} in its place, as in "${example}"`;
  }
  if (text.startsWith('${')) return undefined;
  const scheme = /^(\w+):\/\//.exec(text)?.[1]?.toLowerCase();
  if (!scheme || !schemes.includes(scheme)) {
    return `must begin with one of ${schemes.map((name) => `${name}://`).join(', ')}, as in "${example}"`;
  }
  // A variable may stand for a name or a port.
  const parses = (name: string): boolean =>
    URL.canParse(
      text
        .replace(/:\$\{\w+\}/g, ':1')
        .replace(VARIABLE, name)
        .replaceAll('{session}', 'x')
        .replace(/^\w+/, 'http'),
    );
  return !/\s/.test(text) && (parses('x') || parses('1')) ? undefined : `must be a URL, such as "${example}"`;
}

export const proxyProblem = (text: string): string | undefined =>
  sessionProblem(text) ??
  urlProblem(text.replace(SESSION_PLACEHOLDER, '{session}'), PROXY_SCHEMES, 'http://user:${NAME}@proxy.example:8080');

export const endpointProblem = (text: string): string | undefined =>
  urlProblem(text, ['http', 'https'], 'https://user:${NAME}@api.example/v1');

export function headerNameProblem(name: string): string | undefined {
  return HEADER_NAME.test(name) ? undefined : 'must be a header name such as X-API-Key, with no space or colon in it';
}

export function sentHeaderProblem(name: string): string | undefined {
  if (FRAMING_HEADERS.includes(name.toLowerCase())) return 'is set by the connection itself; remove it';
  return headerNameProblem(name);
}

export function headerValueProblem(value: string): string | undefined {
  if (/[^\t -~\x80-\xff]/.test(value)) return 'must be one line of Latin-1 text; percent-encode other characters';
  return variableProblem(value);
}

export function rangeProblem(range: string): string | undefined {
  const [, address = '', bits] = /^([^/%]+)(?:\/(\d{1,3}))?$/.exec(range) ?? [];
  const width = { 4: 32, 6: 128 }[isIP(address)];
  if (width && bits === undefined) return `must be a CIDR range; for that address alone, write "${address}/${width}"`;
  if (width && Number(bits) <= width) return undefined;
  return `must be a CIDR range such as 10.0.0.0/8 or fd00::/8, not ${showValue(range)}`;
}

export function charsetProblem(label: string): string | undefined {
  const name = encodings().labelToName(label);
  if (name && name !== 'replacement') return undefined;
  return `must be an encoding that browsers read, such as utf-8, windows-1252 or shift_jis, not ${showValue(label)}`;
}

export function routeNameProblem(name: string): string | undefined {
  if (/^[\p{L}\p{N}_][\p{L}\p{N}_. -]{0,63}$/u.test(name)) return undefined;
  return 'must be a name of up to 64 letters, digits, spaces, ".", "_" or "-"; a proxy\'s URL goes in routes.NAME.proxies';
}

export const newRouteProblem = (name: string): string | undefined =>
  BUILT_IN_ROUTES.includes(name) ? 'is a built-in route; choose another name' : routeNameProblem(name);

export function queueProblem(name: string): string | undefined {
  if (/^steadfetch-(fetch|intake|deliver|upkeep|run-)/.test(name)) {
    return `must not be one of steadfetch's own queues, as ${showValue(name)} is; choose another name`;
  }
  if (/^[^\s:\p{C}]([^:\p{C}]{0,198}[^\s:\p{C}])?$/u.test(name) && !hasVariable(name)) return undefined;
  return `must be a BullMQ queue's name, of up to 200 characters with no ":" or variable, not ${showValue(name)}`;
}

export function hookNameProblem(name: string): string | undefined {
  if (/^[\p{ID_Start}$_][\p{ID_Continue}$]{0,99}$/u.test(name)) return undefined;
  return `must be the name of a function that the --hooks file exports, not ${showValue(name)}`;
}
