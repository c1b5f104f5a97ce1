import { escapeBytes } from '../urls.ts';
import { productTokens } from './user-agent.ts';

export interface Robots {
  allows(url: string): boolean;
  crawlDelaySeconds: number | null;
}

interface Rule {
  allow: boolean;
  /** The pattern's length, by which the most specific rule wins. */
  weight: number;
  /** The literal pieces between its wildcards. */
  pieces: string[];
  anchored: boolean;
}

/** RFC 9309 asks for at least 500 KiB. What follows is ignored. */
export const ROBOTS_MAX_BYTES = 512 * 1024;

const TOKEN = 'steadfetch';
const ALLOW_ALL: Robots = { allows: () => true, crawlDelaySeconds: null };
const RECORD = /^\s*(user-agent|allow|disallow|crawl-delay)(?:\s*:|\s)([^#]*)/i;

/** The file as text that Postgres accepts. Bytes past ASCII are percent-encoded, which is how paths are compared. */
export function robotsText(body: Buffer): string {
  const bytes = body.toString('latin1', 0, ROBOTS_MAX_BYTES);
  // Half a rule would match more than the whole one.
  const end =
    body.length < ROBOTS_MAX_BYTES ? undefined : Math.max(bytes.lastIndexOf('\n'), bytes.lastIndexOf('\r')) + 1;
  // Without its BOM and its NULs, the ASCII of a UTF-16 file reads too.
  return escapeBytes(
    bytes
      .slice(0, end)
      .replace(/^(\xef(\xbb\xbf?)?|\xff\xfe|\xfe\xff)/, '')
      .replaceAll('\0', ''),
  );
}

/** The rules of RFC 9309 for the first product token of a User-Agent that has a group, else for `steadfetch`, else for `*`. */
export function parseRobots(text: string, userAgent = ''): Robots {
  if (text === '') return ALLOW_ALL;
  const tokens = new Set([...productTokens(userAgent), TOKEN, '*']);
  const groups = new Map<string, { rules: Rule[]; delay: number | null }>();
  const agents = new Set<string>();
  // Crawl-delay does not end a group (2.2.4), but is meant for the agents named just above it.
  const delayed = new Set<string>();
  let [inRules, inAgents] = [false, false];
  for (const line of text.split(/[\r\n]+/)) {
    const [, name, rest = ''] = RECORD.exec(line) ?? [];
    if (!name) continue;
    const [key, value] = [name.toLowerCase(), rest.trim()];
    if (key === 'user-agent') {
      if (inRules) agents.clear();
      if (!inAgents) delayed.clear();
      const agent = /^(\*(?!\S)|[\w-]*)/.exec(value)?.[0].toLowerCase();
      if (agent && tokens.has(agent)) {
        agents.add(agent);
        delayed.add(agent);
        if (!groups.has(agent)) groups.set(agent, { rules: [], delay: null });
      }
    }
    for (const [agent, group] of groups) {
      if (key === 'crawl-delay' && delayed.has(agent)) group.delay = secondsOf(value) ?? group.delay;
      if (key.endsWith('allow') && value && agents.has(agent)) group.rules.push(ruleOf(value, key === 'allow'));
    }
    inAgents = key === 'user-agent';
    if (key !== 'crawl-delay') inRules = !inAgents;
  }
  const { rules = [], delay = null } = [...tokens].map((token) => groups.get(token)).find(Boolean) ?? {};
  if (rules.length === 0) return { ...ALLOW_ALL, crawlDelaySeconds: delay };
  rules.sort((a, b) => b.weight - a.weight || Number(b.allow) - Number(a.allow));
  return {
    crawlDelaySeconds: delay,
    allows: (url) => {
      const path = canonical(/^[^/]*\/\/[^/?#]*([^#]*)/.exec(url)?.[1] || '/');
      return path === '/robots.txt' || (rules.find((rule) => matches(rule, path))?.allow ?? true);
    },
  };
}

function secondsOf(value: string): number | null {
  const seconds = Number.parseFloat(value.replace(',', '.'));
  return seconds > 0 && Number.isFinite(seconds) ? seconds : null;
}

function ruleOf(pattern: string, allow: boolean): Rule {
  const anchored = pattern.endsWith('$');
  const pieces = (anchored ? pattern.slice(0, -1) : pattern).split('*').map(canonical);
  return { allow, anchored, pieces, weight: pieces.join('*').length + Number(anchored) };
}

/** One spelling for each path (2.2.2): unreserved characters bare, and escapes in upper case. */
const canonical = (path: string): string =>
  path.replace(/%[\da-f]{2}|[^\w.~:/?[\]@!&()+,;=%-]+/gi, (found) => {
    if (found[0] !== '%') return Buffer.from(found).toString('hex').toUpperCase().replace(/../g, '%$&');
    const character = String.fromCharCode(Number.parseInt(found.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : found.toUpperCase();
  });

/** The earliest place for each piece is always as good as a later one, so nothing is tried twice. */
function matches({ pieces, anchored }: Rule, path: string): boolean {
  let end = 0;
  for (let index = 0; index < pieces.length; index++) {
    const piece = pieces[index] ?? '';
    if (index === 0 && !path.startsWith(piece)) return false;
    const start =
      index > 0 && anchored && index === pieces.length - 1 ? path.lastIndexOf(piece) : path.indexOf(piece, end);
    if (start < end) return false;
    end = start + piece.length;
  }
  return !anchored || end === path.length;
}
