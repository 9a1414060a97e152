import { posix } from 'node:path';
import { InputError } from '@bestboard/ranking';
import type { Entry, ZipFile } from 'yauzl';
import { inMebibytes, MAX_BUFFERED_BYTES } from '../../limits.ts';
import { decodeText } from '../bytes.ts';
import { scanXml, type XmlHandlers } from '../xml-scanner.ts';

const MAX_PARTS = 10_000;

export interface Link {
  id: string;
  /** Such as `worksheet` or `styles`. */
  type: string;
  part: string;
}

/** Parts' names match whatever their letter case, and links may escape their spaces. */
const partKey = (name: string) => name.toLowerCase().replaceAll('%20', ' ').replace(/^\//, '');

/** The XML parts of a workbook, which is a zip archive. */
export class Archive {
  private constructor(
    private readonly zip: ZipFile,
    private readonly parts: Map<string, Entry>,
  ) {}

  static async of(zip: ZipFile): Promise<Archive> {
    if (zip.entryCount > MAX_PARTS) throw new InputError(`the workbook has over ${MAX_PARTS} parts`);
    const parts = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) parts.set(partKey(entry.fileName), entry);
    return new Archive(zip, parts);
  }

  has(name: string): boolean {
    return this.parts.has(partKey(name));
  }

  /** Unpacked, in bytes. */
  sizeOf(name: string): number {
    return this.parts.get(partKey(name))?.uncompressedSize ?? 0;
  }

  async open(name: string, maxBytes: number): Promise<AsyncIterable<string>> {
    const part = this.parts.get(partKey(name));
    if (!part) throw new InputError('the workbook is damaged: a part of it is missing');
    // The zip reader fails on a part that is larger than it claims.
    if (part.uncompressedSize > maxBytes) {
      throw new InputError(
        `a part of the workbook unpacks to more than ${inMebibytes(maxBytes)}. Save it as CSV`,
      );
    }
    return decodeText(await this.zip.openReadStreamPromise(part));
  }

  /** For the parts whose content is held in memory. */
  async read(name: string | undefined, handlers: XmlHandlers): Promise<void> {
    if (name === undefined) return;
    const text = await this.open(name, MAX_BUFFERED_BYTES);
    for await (const _ of scanXml(text, handlers));
  }

  /** The parts that a part links to. The archive's own links are those of the part ''. */
  async linksOf(name: string): Promise<Link[]> {
    const folder = posix.dirname(name);
    const linksPart = posix.join(folder, '_rels', `${posix.basename(name)}.rels`);
    const links: Link[] = [];
    await this.read(this.has(linksPart) ? linksPart : undefined, {
      open(tag, { Id = '', Type = '', Target = '' }) {
        if (tag !== 'Relationship') return;
        const part = posix.resolve('/', folder, Target.replaceAll('\\', '/')).slice(1);
        links.push({ id: Id, type: posix.basename(Type), part });
      },
    });
    return links;
  }
}
