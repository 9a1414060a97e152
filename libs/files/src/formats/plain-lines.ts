import { MAX_COLUMNS, MAX_ROW_BYTES } from '../limits.ts';

const NEWLINE = 0x0a;
/** A quote, or a line that ends in a lone CR. One at the very end may yet be followed by its LF. */
const NEEDS_PARSER = /"|\r(?!\n|$)/;

/** The cells of the whole lines in `text`, and what follows them. Undefined if splitting will not do. */
function splitLines(text: string, delimiter: string): { rows: string[][]; rest: string } | undefined {
  if (NEEDS_PARSER.test(text)) return undefined;
  // Each line is decoded by itself. Cut from `text`, any cell that is kept would keep all of that in memory.
  const bytes = Buffer.from(text);
  if (bytes.length > MAX_ROW_BYTES) return undefined;
  const rows: string[][] = [];
  let from = 0;
  for (let to = bytes.indexOf(NEWLINE); to >= 0; from = to + 1, to = bytes.indexOf(NEWLINE, from)) {
    const line = bytes.toString('utf8', from, to);
    const cells = (line.endsWith('\r') ? line.slice(0, -1) : line).split(delimiter);
    if (cells.length > MAX_COLUMNS) return undefined;
    rows.push(cells.map((cell) => cell.trimStart()));
  }
  return { rows, rest: bytes.toString('utf8', from) };
}

/**
 * Logs of events seldom have a quote, and splitting their lines is several times faster than parsing them.
 * Gives rows of cells for as long as that will do, and then the rest of the text.
 */
export async function* splitPlainLines(
  text: AsyncIterable<string>,
  delimiter: string,
): AsyncGenerator<string[][] | string> {
  let rest = '';
  let isPlain = true;
  for await (const chunk of text) {
    const split: ReturnType<typeof splitLines> = isPlain ? splitLines(rest + chunk, delimiter) : undefined;
    isPlain = split !== undefined;
    yield split?.rows ?? rest + chunk;
    rest = split?.rest ?? '';
  }
  if (rest !== '') yield rest;
}
