import { InputError } from '@bestboard/ranking';
import { SaxesParser } from 'saxes';
import type { Entry, ZipFile } from 'yauzl';
import { inMebibytes, MAX_ROW_BYTES } from '../../limits.ts';
import { decodeText } from '../bytes.ts';

const MAX_PARTS = 10_000;
const MAX_XML_DEPTH = 64;

export interface XmlHandlers {
  open?(tag: string, attributes: Record<string, string>): void;
  /** `text` is what the element holds after its last child. */
  close?(tag: string, text: string): void;
}

/** The XML parts of a workbook, which is a zip archive. */
export class Archive {
  private constructor(
    private readonly zip: ZipFile,
    private readonly parts: Map<string, Entry>,
  ) {}

  static async of(zip: ZipFile): Promise<Archive> {
    if (zip.entryCount > MAX_PARTS) throw new InputError(`the workbook has over ${MAX_PARTS} parts`);
    const parts = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) parts.set(entry.fileName, entry);
    return new Archive(zip, parts);
  }

  has(name: string): boolean {
    return this.parts.has(name);
  }

  /** Calls the handlers on a part, and yields the share that is done after each chunk of it. */
  async *scan(name: string, maxBytes: number, handlers: XmlHandlers): AsyncGenerator<number> {
    const part = this.parts.get(name);
    if (!part) throw new InputError('the workbook is damaged: a part of it is missing');
    // The zip reader fails on a part that is larger than it claims.
    if (part.uncompressedSize > maxBytes) {
      throw new InputError(
        `a part of the workbook unpacks to more than ${inMebibytes(maxBytes)}. Save it as CSV`,
      );
    }

    const parser = new SaxesParser();
    const withoutPrefix = (tag: string) => tag.slice(tag.indexOf(':') + 1);
    let text = '';
    let depth = 0;
    let lastTagPosition = 0;
    const addText = (more: string) => {
      text += more;
    };
    parser.on('text', addText);
    parser.on('cdata', addText);
    parser.on('opentag', (tag) => {
      if (++depth > MAX_XML_DEPTH) throw new InputError(`the workbook nests over ${MAX_XML_DEPTH} deep`);
      text = '';
      lastTagPosition = parser.position;
      handlers.open?.(withoutPrefix(tag.name), tag.attributes);
    });
    parser.on('closetag', (tag) => {
      depth -= 1;
      handlers.close?.(withoutPrefix(tag.name), text);
    });

    let characters = 0;
    for await (const chunk of decodeText(await this.zip.openReadStreamPromise(part))) {
      parser.write(chunk);
      characters += chunk.length;
      if (characters - lastTagPosition > MAX_ROW_BYTES) {
        throw new InputError(`a cell of the workbook is over ${inMebibytes(MAX_ROW_BYTES)}`);
      }
      yield characters / part.uncompressedSize;
    }
    parser.close();
  }
}
