import { type Answer, type FailureKind, failure, type Json, type Reply } from '@steadfetch/core';
import { HOST_LIMITED } from '../connections/proxy-replies.ts';
import type { Cause } from '../providers/provider.ts';
import { objectIn, parseJson } from '../providers/translation.ts';
import type { Api } from '../routes/api.ts';
import { eraser } from '../secrets.ts';

const MAX_QUOTED = 200;

const MEANINGS: Record<Cause, [FailureKind, string]> = {
  key: ['proxy_auth', 'check its key'],
  credit: ['proxy_auth', "check the account's credit"],
  endpoint: ['proxy_auth', 'check api.endpoint'],
  limit: ['route_limited', "the account's limit is reached"],
  host_limit: HOST_LIMITED,
  invalid: ['proxy_refused', 'it will not take this request'],
  forbidden_target: ['proxy_refused', 'it does not allow this target'],
  unknown_host: ['dns', "it cannot resolve the target's name"],
  no_target: ['proxy_no_target', 'it has no answer from the target'],
  unreadable: ['proxy_no_target', 'the reply does not hold a page'],
};

/** The API's own explanation: a JSON error's message, or plain text. A page of HTML is left to the evidence. */
function explanation({ status, body }: Answer, secrets: string[]): string {
  if (status < 400) return '';
  const text = Buffer.from(eraser(secrets)(body.toString('latin1')), 'latin1').toString();
  const { detail, message, error } = objectIn(parseJson(text));
  const words: Json = detail ?? message ?? error ?? text;
  const line = (typeof words === 'string' ? words : JSON.stringify(words)).replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.startsWith('<') ? '' : line;
}

/** The policy's parameter that an explanation names, other than inside a URL that it quotes. */
function blamedParam(words: string, api: Api): string | undefined {
  const named = new Set(words.replace(/https?(:|%3A)\S+/gi, '').split(/[^\w-]+/));
  return Object.keys(api.params).find((name) => named.has(name));
}

/** What it means that an API answered in the target's place. `name` is the API as messages name it. */
export function apiRefusal(cause: Cause, reply: Answer, api: Api, name: string): Reply {
  const words = explanation(reply, api.secrets);
  // A bad parameter would fail every URL, so it stops the route as a bad key does.
  const param = cause === 'invalid' && blamedParam(words, api);
  const [kind, meaning] = param ? (['proxy_auth', `check api.params.${param}`] as const) : MEANINGS[cause];
  const quoted = words && ` (it says: ${words.slice(0, MAX_QUOTED)})`;
  const sent = kind === 'proxy_no_target';
  return { ...failure(kind, `${name} answered ${reply.status}: ${meaning}${quoted}`, sent), reply };
}
