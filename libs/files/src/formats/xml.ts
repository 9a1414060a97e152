import { getOrAdd, InputError } from '@bestboard/ranking';
import { inMebibytes, MAX_ROW_BYTES } from '../limits.ts';
import type { Batches, JsonRow } from './rows.ts';
import { scanXml, type XmlHandlers, XmlSyntaxError } from './xml-scanner.ts';

/** Of RSS, of Atom, and of the feeds that shops make up themselves. */
const RECORD_TAGS = new Set(['item', 'entry', 'product']);

interface Element {
  /** Atom's links have their address here. */
  href: string | undefined;
  plain: Map<string, unknown[]>;
  prefixed: Map<string, unknown[]>;
}

export function looksLikeXml(head: string): boolean {
  return /^\s*<(?:\?xml|!--|!doctype|(?:\w+:)?(?:rss|feed|rdf|html|products|items)[\s>])/i.test(head);
}

/** Repeated children are a list. `g:id` stands over Atom's own `id`. */
function contentOf({ href, plain, prefixed }: Element, text: string): unknown {
  const children = [...plain, ...prefixed];
  if (children.length === 0) return text.trim() || (href ?? '');
  return Object.fromEntries(children.map(([tag, values]) => [tag, values.length === 1 ? values[0] : values]));
}

function recordHandlers(onRecord: (row: JsonRow) => void): XmlHandlers {
  const openElements: Element[] = [];
  let recordLine = 0;
  let recordCharacters = 0;
  let entry = 0;
  return {
    open(tag, { href }, line) {
      if (openElements.length === 0) {
        if (!RECORD_TAGS.has(tag.toLowerCase())) return;
        recordLine = line;
        recordCharacters = 0;
      }
      openElements.push({ href, plain: new Map(), prefixed: new Map() });
    },
    close(tag, text, hasPrefix) {
      const element = openElements.pop();
      if (!element) return;
      recordCharacters += tag.length + text.length;
      if (recordCharacters > MAX_ROW_BYTES) {
        throw new InputError(`line ${recordLine}: the record is over ${inMebibytes(MAX_ROW_BYTES)}`);
      }
      const value = contentOf(element, text);
      const siblings = openElements.at(-1)?.[hasPrefix ? 'prefixed' : 'plain'];
      if (siblings) getOrAdd(siblings, tag, () => []).push(value);
      else onRecord({ line: recordLine, entry: ++entry, value });
    },
  };
}

/** Gives each item of a feed as the object that JSON would have for it. */
export async function* readXml(text: AsyncIterable<string>): Batches<JsonRow> {
  const rows: JsonRow[] = [];
  let isEmpty = true;
  try {
    for await (const _ of scanXml(
      text,
      recordHandlers((row) => rows.push(row)),
    )) {
      isEmpty &&= rows.length === 0;
      yield rows.splice(0);
    }
  } catch (error) {
    if (!(error instanceof XmlSyntaxError)) throw error;
    throw new InputError(`it is not valid XML, or is cut short (line ${error.message})`);
  }
  if (isEmpty) {
    throw new InputError(
      'its XML has no <item>, <entry> or <product>. If it is a spreadsheet, save it as .xlsx or CSV',
    );
  }
}
