import { InputError } from '@bestboard/ranking';
import { JSONParser, TokenType } from '@streamparser/json';
import { inMebibytes, MAX_ROW_BYTES } from '../limits.ts';
import type { BadRow, Batches, JsonRow } from './rows.ts';

/** APIs wrap their lists: `{"data": [...]}`. */
const WRAPPER =
  /^\s*\{\s*"(data|events|orders|products|shoppers|customers|users|rows|records|results)"\s*:\s*\[/;
const OBJECT_ON_ONE_LINE = /^\{.*\}[ \t]*$/m;
const AFTER_LINE_END = /(?<=\n|\r(?!\n))/;

export function looksLikeJson(head: string): boolean {
  return /^\s*(?:\{\s*["}]|\[\s*[{\]])/.test(head);
}

/** An array, one object per line, or objects that follow each other. */
export function readJson(text: AsyncIterable<string>, head: string): Batches<JsonRow> {
  if (head.trimStart().startsWith('[')) return readDocument(text, ['*']);
  const wrapper = WRAPPER.exec(head)?.[1];
  if (wrapper) return readDocument(text, [wrapper, '*']);
  const start = head.trim();
  const onePerLine = OBJECT_ON_ONE_LINE.test(start) || !/[\r\n]/.test(start);
  return onePerLine ? readLines(text) : readDocument(text, []);
}

function tooLarge(line: number): InputError {
  return new InputError(`line ${line}: the record is over ${inMebibytes(MAX_ROW_BYTES)}`);
}

/** A damaged line spoils only itself. */
async function* readLines(text: AsyncIterable<string>): Batches<JsonRow> {
  let line = 0;
  const parseLine = (json: string): (JsonRow | BadRow)[] => {
    line += 1;
    if (Buffer.byteLength(json) > MAX_ROW_BYTES) throw tooLarge(line);
    if (!json.trim()) return [];
    try {
      return [{ line, value: JSON.parse(json) }];
    } catch {
      // The parser's message quotes the line, which may hold fields that must not be shown.
      return [{ line, problem: 'the line is not valid JSON, or is cut short' }];
    }
  };

  let unfinished = '';
  for await (const chunk of text) {
    // A CR at the very end may be half of a CRLF.
    const lines = (unfinished + chunk).split(/\r?\n|\r(?!$)/);
    unfinished = lines.pop() ?? '';
    yield lines.flatMap(parseLine);
    if (unfinished.length > MAX_ROW_BYTES) throw tooLarge(line + 1);
  }
  yield parseLine(unfinished);
}

/** Gives the values at `path`. After a syntax error nothing tells where the next one starts. */
async function* readDocument(text: AsyncIterable<string>, path: string[]): Batches<JsonRow> {
  const parser = new JSONParser({ paths: [['$', ...path].join('.')], keepStack: false, separator: '' });
  let rows: JsonRow[] = [];
  let line = 1;
  let entry = 0;
  let depth = 0;
  let recordLine = 1;
  let pendingBytes = 0;

  parser.onToken = ({ token }) => {
    if (depth === path.length) recordLine = line;
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) depth += 1;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) depth -= 1;
  };
  parser.onValue = ({ value }) => {
    entry += 1;
    pendingBytes = 0;
    rows.push({ line: recordLine, entry, value });
  };
  parser.onError = () => {
    throw new InputError(`line ${line}: it is not valid JSON, or is cut short, after ${entry} entries`);
  };

  let endedInReturn = false;
  for await (const chunk of text) {
    if (endedInReturn && chunk.startsWith('\n')) line -= 1;
    endedInReturn = chunk.endsWith('\r');
    // The parser counts no lines, so it is fed one at a time.
    for (const piece of chunk.split(AFTER_LINE_END)) {
      pendingBytes += Buffer.byteLength(piece);
      parser.write(piece);
      if (pendingBytes > MAX_ROW_BYTES) throw tooLarge(recordLine);
      if (piece.endsWith('\n') || piece.endsWith('\r')) line += 1;
    }
    yield rows;
    rows = [];
  }
  if (!parser.isEnded) parser.end();
  yield rows;
}
