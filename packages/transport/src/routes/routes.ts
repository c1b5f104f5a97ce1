import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import {
  type Environment,
  expand,
  messageOf,
  type RouteDefinition,
  readCertificates,
  routeDigest,
  UnusableError,
} from '@steadfetch/core';
import { type Api, openApi } from './api.ts';
import { type ProxyAddress, parseProxy } from './proxy-address.ts';

const MAX_FILE_BYTES = 16 * 2 ** 20;

/** How an exit is reached, and its price. It holds credentials. */
export interface ExitSettings {
  proxy?: ProxyAddress;
  api?: Api;
  /** More roots to trust on this exit. */
  caFile?: string;
  requestsPerConnection: number;
  costPerGb: number;
  costPerRequest: number;
}

/** One way out. It is safe to log: its credentials are in a private field, which no serialiser sees. */
export class Exit {
  readonly #settings: ExitSettings;
  #address?: string;

  constructor(
    /** Such as `direct` or `pool#2`. */
    readonly id: string,
    /** A hash of the resolved address and credentials, so that corrected credentials are a new exit. */
    readonly key: string | null,
    settings: ExitSettings,
    /** That of the route which lists it. */
    readonly routeDigest?: string,
  ) {
    this.#settings = settings;
  }

  /** As `key`, but it outlasts a change of password. */
  get address(): string {
    this.#address ??= keyOf({ ...this.#settings.proxy, password: '' });
    return this.#address;
  }

  static settingsOf(exit: Exit): ExitSettings {
    return exit.#settings;
  }
}

export interface Route {
  name: string;
  type: 'direct' | 'proxy' | 'api';
  gateway: boolean;
  exits: Exit[];
}

export const DIRECT: Route = {
  name: 'direct',
  type: 'direct',
  gateway: false,
  exits: [new Exit('direct', null, { requestsPerConnection: Infinity, costPerGb: 0, costPerRequest: 0 })],
};

const keyOf = (resolved: unknown): string =>
  createHash('sha256').update(JSON.stringify(resolved)).digest('hex').slice(0, 16);

/** A proxy as it is written, and the words that point a user to it without showing it. */
interface Entry {
  text: string;
  place: string;
}

function readEntries(path: string): Entry[] {
  let text: string;
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error('it is larger than the limit of 16 MiB');
    const bytes = readFileSync(path);
    text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8').decode(bytes);
  } catch (error) {
    throw new UnusableError(`proxies_file ${path} cannot be read where the requests are made: ${messageOf(error)}`);
  }
  return text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ text: line.replace(/(^|\s)#.*/, '').trim(), place: `${path}:${index + 1}` }))
    .filter((entry) => entry.text);
}

function resolveEntry({ text, place }: Entry, env: Environment): ProxyAddress {
  const proxy = parseProxy(expand(text, env));
  if (proxy) return proxy;
  const variable = /^\$\{(\w+)\}$/.exec(text)?.[1];
  throw new UnusableError(
    `${variable ?? place} is not a proxy's address; write it as http://user:password@host:port ` +
      '(or https, or socks5), host:port or host:port:user:password, with any {session:N} from 1 to 64',
  );
}

/** Resolves a route against this process's environment and files. Throws UnusableError if it lacks something. */
export function openRoute(name: string, definition: RouteDefinition, env: Environment): Route {
  const { proxies = [], proxies_file: file, gateway = false } = definition;
  // Read here too, so that a worker that lacks the file says so before any request.
  if (definition.ca_file) readCertificates(`ca_file of the route ${name}`, definition.ca_file);
  const terms = {
    caFile: definition.ca_file,
    requestsPerConnection: definition.requests_per_connection ?? (gateway ? 1 : Infinity),
    costPerGb: definition.cost_per_gb ?? 0,
    costPerRequest: definition.cost_per_request ?? 0,
  };
  const digest = routeDigest(definition);
  if (definition.api) {
    const api = openApi(name, definition.api, env);
    const exit = new Exit(
      `${name}#1`,
      keyOf([api.endpoint, api.key, api.params, api.headers]),
      { api, ...terms },
      digest,
    );
    return { name, type: 'api', gateway, exits: [exit] };
  }

  const listed = proxies.map((text, index) => ({ text, place: `entry ${index + 1} of the route ${name}` }));
  const exits = [...listed, ...(file ? readEntries(file) : [])].map((entry, index) => {
    const proxy = resolveEntry(entry, env);
    return new Exit(
      `${name}#${index + 1}`,
      keyOf(terms.caFile ? [proxy, terms.caFile] : proxy),
      { proxy, ...terms },
      digest,
    );
  });
  if (exits.length === 0) throw new UnusableError(`the route ${name} has no proxy; add one to ${file ?? 'proxies'}`);
  return { name, type: 'proxy', gateway, exits };
}
