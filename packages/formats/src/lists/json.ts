import { InputError, isLongInteger, isObject } from '@steadfetch/core';
import { Assembler } from 'stream-json/core/assembler.js';
import { jsonParser, type Token } from 'stream-json/core/parser.js';
import { type Entry, fromValue } from '../entries/entry.ts';
import { REMARK } from '../entries/list.ts';
import { feedByLine } from '../input/text.ts';
import { inMib, LIMITS } from '../limits.ts';

/** A JSON array of URLs and records, or records that each span several lines, as `jq` prints them. */
export async function* readJson(texts: AsyncIterable<string>, name: string, urlKey?: string): AsyncGenerator<Entry[]> {
  // The array and the record are two levels above the record's own.
  const tokenize = jsonParser({ streamValues: false, jsonStreaming: true, maxDepth: LIMITS.nesting + 2 });
  const item = new Assembler();
  const position = { line: 1 };
  let entries: Entry[] = [];
  let [inArray, count, firstLine, lastLine, unfinished] = [false, 0, 0, 0, 0];

  let [lineStart, remark] = [true, false];

  const refusal = (why: string): InputError => new InputError(`${name}:${position.line}: ${why}`);
  const take = (token: Token): void => {
    if (item.done) {
      if (token.name === (inArray ? 'endArray' : 'startArray')) {
        inArray = !inArray;
        return;
      }
      firstLine = position.line;
    }
    // The assembler would round a number, but it keeps the value of a string's token as it is.
    const long = token.name === 'numberValue' && isLongInteger(token.value);
    item.consume(long ? { name: 'stringValue', value: BigInt(token.value) as unknown as string } : token);
    if (!item.done) return;
    count++;
    const place = `${name}:${firstLine}${firstLine === lastLine ? ` (item ${count})` : ''}`;
    const entry = fromValue(item.current, place, 'file', urlKey);
    if (!inArray && count === 1 && entry.type === 'rejected' && !entry.text && isObject(item.current)) {
      throw refusal(
        "this is one object with no url; give an array of URLs or records (jq '.urls' takes one out of an object)",
      );
    }
    entries.push(entry);
    [lastLine, unfinished] = [firstLine, 0];
  };
  const feed = (piece: string): void => {
    if (lineStart) remark = !inArray && item.done && REMARK.test(piece);
    lineStart = piece.endsWith('\n');
    if (remark) return;
    let tokens: ReturnType<typeof tokenize>;
    try {
      tokens = tokenize(piece);
    } catch (error) {
      throw refusal(
        error instanceof RangeError
          ? `JSON is nested more than ${LIMITS.nesting} levels deep; flatten the record`
          : 'this is not valid JSON; look for a missing or extra comma, quote or bracket',
      );
    }
    unfinished += piece.length;
    if (typeof tokens === 'object') for (const token of tokens.values) take(token);
    if (unfinished > LIMITS.record) {
      throw refusal(`a record is larger than ${inMib(LIMITS.record)}; give an array of smaller records`);
    }
  };

  for await (const text of texts) {
    feedByLine(text, position, feed);
    yield entries;
    entries = [];
  }
  if (inArray || !item.done) throw refusal('the JSON ends before its closing bracket; the file is incomplete');
  // Fails if the parser still holds the start of a value.
  [lineStart, remark] = [false, false];
  feed('\n[]');
}
