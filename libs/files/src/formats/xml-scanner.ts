import { InputError } from '@bestboard/ranking';
import { SaxesParser } from 'saxes';
import { inMebibytes, MAX_ROW_BYTES, MAX_XML_DEPTH } from '../limits.ts';

/** Tags come without their namespace's prefix. */
export interface XmlHandlers {
  open?(tag: string, attributes: Record<string, string>, line: number): void;
  /** `text` is what the element holds after its last child. */
  close?(tag: string, text: string, hasPrefix: boolean): void;
}

/** Text that is not XML, or is cut short. */
export class XmlSyntaxError extends Error {}

const withoutPrefix = (tag: string) => tag.slice(tag.indexOf(':') + 1);

/** Calls the handlers on a document, and yields the characters read so far after each chunk of it. */
export async function* scanXml(chunks: AsyncIterable<string>, handlers: XmlHandlers): AsyncGenerator<number> {
  const parser = new SaxesParser();
  let text = '';
  let depth = 0;
  let lastTagPosition = 0;
  const addText = (more: string) => {
    text += more;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('opentag', (tag) => {
    if (++depth > MAX_XML_DEPTH) throw new InputError(`its XML nests over ${MAX_XML_DEPTH} deep`);
    text = '';
    lastTagPosition = parser.position;
    handlers.open?.(withoutPrefix(tag.name), tag.attributes, parser.line);
  });
  parser.on('closetag', (tag) => {
    depth -= 1;
    handlers.close?.(withoutPrefix(tag.name), text, tag.name.includes(':'));
  });
  parser.on('error', (error) => {
    throw new XmlSyntaxError(error.message);
  });

  let characters = 0;
  for await (const chunk of chunks) {
    // Feeds made by templates often have blank lines before their declaration.
    parser.write(characters === 0 ? chunk.replace(/^(\s+)(<\?xml[^>]*>)/, '$2$1') : chunk);
    characters += chunk.length;
    if (characters - lastTagPosition > MAX_ROW_BYTES) {
      throw new InputError(`a value in it is over ${inMebibytes(MAX_ROW_BYTES)}`);
    }
    yield characters;
  }
  parser.close();
}
