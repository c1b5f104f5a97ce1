import type { Policy } from '@steadfetch/core';
import { PolicyError } from '@steadfetch/core';
import type { Document, ErrorCode, Pair, YAMLError } from 'yaml';
import { encodings, yaml } from '../libraries.ts';
import { MAX_PROBLEMS, type Path, type Problem, refusal, showKey } from '../problems.ts';
import { POLICY_MAX_BYTES, validate } from './check.ts';

type LineAt = (offset: number | undefined) => number;

const MAX_ALIASES = 10_000;
const TOO_NESTED = `is nested too deeply, or expands to more than ${MAX_ALIASES} aliases; write the values out`;
const QUOTE = 'put quotes around a key or value that begins with one of * & ! @ % > |, such as "*.example.com"';
const SYNTAX_FIX =
  'check the indent, quotes, commas and brackets here; text with "${NAME}", ": " or brackets needs quotes';

const CUT_RULE =
  'YAML reads " #" as the start of a comment, which cuts this rule short; put quotes around the whole rule, or if it is a comment, a space after the #';
/** The keys of a target that hold a selector or another extraction rule. */
const RULE_KEY =
  /^(?:extract\.(?!.+\.(?:as|locale)$).+|links|expect\.selector|next\.(?:selector|json|until_empty)|browser\.(?:click|wait_for|more))$/;

// The parser's own messages quote the source, which may be a credential.
const SYNTAX: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: 'a tab is used to indent; YAML needs spaces',
  BAD_INDENT: 'the indent does not line up, or a bracket is not closed; keys of one map start in the same column',
  MULTIPLE_DOCS: 'a second document begins here; remove the "---", so that the file holds one policy',
  BAD_DQ_ESCAPE: 'a backslash in double quotes begins an escape; double it, or use single quotes',
  BAD_SCALAR_START: QUOTE,
  BAD_ALIAS: QUOTE,
  NON_STRING_KEY: QUOTE,
  TAG_RESOLVE_FAILED: QUOTE,
  RESOURCE_EXHAUSTION: `the policy ${TOO_NESTED}`,
};

/** Reads a policy file, in YAML or JSON. Throws a `PolicyError` with a line for each problem. */
export function parsePolicy(bytes: Uint8Array, name: string): Policy {
  const { LineCounter, parseDocument } = yaml();
  const lineCounter = new LineCounter();
  const lineAt: LineAt = (offset) => lineCounter.linePos(offset ?? 0).line;
  const source = decode(bytes, name);
  // The parser takes seconds to give up on a long run of brackets.
  if (/([[{]\s*){64}/.test(source)) throw new PolicyError(`${name}: the policy ${TOO_NESTED}`);
  let document: Document;
  let value: unknown;
  try {
    // The parser's check for repeated keys takes quadratic time, and does not name the key.
    document = parseDocument(source, {
      lineCounter,
      merge: true,
      stringKeys: true,
      uniqueKeys: false,
      prettyErrors: false,
    });
    // Later syntax errors mostly follow from the first.
    const error = document.errors[0] ?? document.warnings.find(({ code }) => code in SYNTAX);
    const problems = error
      ? [syntaxProblem(error, source, lineAt)]
      : [...inspect(document, lineAt), ...cutRules(document, source, lineAt)];
    if (problems.length > 0) throw refusal(name, problems);
    value = document.toJS({ maxAliasCount: MAX_ALIASES });
  } catch (error) {
    if (error instanceof PolicyError) throw error;
    throw new PolicyError(`${name}: the policy ${TOO_NESTED}, and merge only maps with "<<"`);
  }
  // A failed download or a pipe that was read already must not pass for a policy with no route and no limits.
  if (value === null) throw new PolicyError(`${name}: the file is empty; for a policy with no keys, write {}`);
  const located = (problem: Problem): Problem => ({ ...problem, line: lineAt(offsetOf(document, problem.path)) });
  return validate(value, false, (problems) => refusal(name, problems.slice(0, MAX_PROBLEMS + 1).map(located)));
}

function decode(bytes: Uint8Array, name: string): string {
  if (bytes.length > POLICY_MAX_BYTES) {
    throw new PolicyError(`${name}: a policy is at most 1 MiB; put long lists of proxies in a proxies_file`);
  }
  const text = encodings().legacyHookDecode(bytes, 'utf-8').replace(/\r\n?/g, '\n');
  const bad = text.search(/[\0\ufffd]/);
  if (bad < 0) return text;
  throw new PolicyError(
    `${name}:${text.slice(0, bad).split('\n').length}: this is not UTF-8 text; save the file as UTF-8`,
  );
}

function syntaxProblem({ code, pos: [offset] }: YAMLError, source: string, lineAt: LineAt): Problem {
  // A wildcard target with no quotes is read as an alias, and the parser stumbles only on the line after it.
  const wildcard = source.search(/^ *\*[.:]/m);
  if (wildcard >= 0 && wildcard <= offset) return { path: [], line: lineAt(wildcard), message: QUOTE };
  return { path: [], line: lineAt(offset), message: SYNTAX[code] ?? `not valid YAML or JSON; ${SYNTAX_FIX}` };
}

/** Finds repeated keys and unknown aliases, and keeps a header or parameter such as `1.10` as it was typed. */
function inspect(document: Document, lineAt: LineAt): Problem[] {
  const { isAlias, isMap, isNode, isScalar, visit } = yaml();
  const problems: Problem[] = [];
  const anchors = new Set<string | undefined>();
  visit(document, (_, node) => {
    if (isAlias(node)) {
      if (!anchors.has(node.source))
        problems.push({ path: [], line: lineAt(node.range?.[0]), message: `no such anchor; ${QUOTE}` });
    } else if (isNode(node)) {
      anchors.add(node.anchor);
    }
    if (!isMap(node)) return;
    const seen = new Map<string, number>();
    for (const pair of node.items) {
      const [key, line] = [String(pair.key), lineAt(startOf(pair))];
      const first = seen.get(key);
      if (first)
        problems.push({ path: [], line, message: `"${showKey(key)}" is already set on line ${first}; keep one` });
      else seen.set(key, line);
      if (!(key === 'headers' || key === 'params') || !isMap(pair.value)) continue;
      for (const { value } of pair.value.items) if (isScalar(value) && value.value !== null) value.value = value.source;
    }
  });
  return problems;
}

/** Finds the rules that YAML has cut short, as it reads `li.item #price` as `li.item` and a comment. */
function cutRules(document: Document, source: string, lineAt: LineAt): Problem[] {
  const { isPair, visit } = yaml();
  const problems: Problem[] = [];
  const comment = /[ \t]+#[\p{L}_\\-]/uy;
  visit(document, {
    Scalar(role, { type, value, range }, ancestors) {
      if (role === 'key' || type !== 'PLAIN' || typeof value !== 'string' || !range) return;
      comment.lastIndex = range[1];
      if (!comment.test(source)) return;
      const keys = ancestors.filter(isPair).map(({ key }) => String(key));
      const inTarget = keys.slice(keys[0] === 'targets' ? 2 : 1).join('.');
      if (RULE_KEY.test(inTarget)) problems.push({ path: [], line: lineAt(range[1]), message: CUT_RULE });
    },
  });
  return problems;
}

const startOf = ({ key }: Pair): number | undefined => (yaml().isNode(key) ? key.range?.[0] : undefined);

/** Where a path's last key stands, or the nearest one above it that the file spells out. */
function offsetOf(document: Document, path: Path): number | undefined {
  const { isMap, isNode, isSeq } = yaml();
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0];
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === key) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    offset = (pair ? startOf(pair) : isNode(node) ? node.range?.[0] : undefined) ?? offset;
  }
  return offset;
}
