import { posix } from 'node:path';
import { InputError, quote } from '@bestboard/ranking';
import { MAX_BUFFERED_BYTES } from '../../limits.ts';
import type { Archive, XmlHandlers } from './archive.ts';

const WORKBOOK_PART = 'xl/workbook.xml';

/** How a cell's number is shown: as a date or time, padded with zeros to some width, or plainly. */
export type NumberStyle = 'date' | { digits: number } | 'plain';

/** What is needed to read the cells of one sheet. */
export interface Workbook {
  sheet: { name: string; part: string };
  otherSheets: string[];
  sharedTexts: string[];
  styles: NumberStyle[];
  countsDaysFrom1904: boolean;
}

async function readPart(archive: Archive, name: string | undefined, handlers: XmlHandlers): Promise<void> {
  if (name === undefined) return;
  for await (const _ of archive.scan(name, MAX_BUFFERED_BYTES, handlers));
}

export async function readWorkbook(archive: Archive, sheetName: string | undefined): Promise<Workbook> {
  if (!archive.has(WORKBOOK_PART)) {
    throw new InputError(
      'it is a zip archive but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV',
    );
  }
  const partsById = new Map<string, string>();
  const partsByType = new Map<string, string>();
  await readPart(archive, 'xl/_rels/workbook.xml.rels', {
    open(tag, { Id = '', Type = '', Target = '' }) {
      if (tag !== 'Relationship') return;
      const part = posix.resolve('/xl', Target).slice(1);
      partsById.set(Id, part);
      partsByType.set(posix.basename(Type), part);
    },
  });

  const sheets: { name: string; part: string; visible: boolean }[] = [];
  let countsDaysFrom1904 = false;
  await readPart(archive, WORKBOOK_PART, {
    open(tag, attributes) {
      const { name = '', state = 'visible', date1904 } = attributes;
      if (tag === 'workbookPr' && (date1904 === '1' || date1904 === 'true')) countsDaysFrom1904 = true;
      if (tag !== 'sheet') return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1] ?? '';
      sheets.push({ name, part: partsById.get(id) ?? '', visible: state === 'visible' });
    },
  });
  const sheet = sheets.find(({ name, visible }) => (sheetName === undefined ? visible : name === sheetName));
  if (!sheet) {
    const names = sheets.slice(0, 20).map(({ name }) => quote(name));
    throw new InputError(`choose one of its sheets with --sheet: ${names.join(', ')}`);
  }

  return {
    sheet,
    otherSheets: sheets.filter((other) => other !== sheet && other.visible).map(({ name }) => name),
    sharedTexts: await readSharedTexts(archive, partsByType.get('sharedStrings')),
    styles: await readStyles(archive, partsByType.get('styles')),
    countsDaysFrom1904,
  };
}

/** Joins the runs of a rich text, without the phonetic guides that Japanese and Korean Excel add. */
export class RichText {
  private text = '';
  private inGuide = false;

  open(tag: string): void {
    if (tag === 'rPh') this.inGuide = true;
  }

  close(tag: string, text: string): void {
    if (tag === 'rPh') this.inGuide = false;
    if (tag === 't' && !this.inGuide) this.text += text;
  }

  take(): string {
    const { text } = this;
    this.text = '';
    return text.replace(/_x([0-9A-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  }
}

async function readSharedTexts(archive: Archive, part: string | undefined): Promise<string[]> {
  const texts: string[] = [];
  const richText = new RichText();
  await readPart(archive, part, {
    open: (tag) => richText.open(tag),
    close: (tag, text) => (tag === 'si' ? texts.push(richText.take()) : richText.close(tag, text)),
  });
  return texts;
}

async function readStyles(archive: Archive, part: string | undefined): Promise<NumberStyle[]> {
  const customStyles = new Map<string, NumberStyle>();
  const styles: NumberStyle[] = [];
  let inCellStyles = false;
  await readPart(archive, part, {
    open(tag, { numFmtId = '0', formatCode = '' }) {
      if (tag === 'numFmt') customStyles.set(numFmtId, customStyle(formatCode));
      if (tag === 'cellXfs') inCellStyles = true;
      if (tag === 'xf' && inCellStyles)
        styles.push(customStyles.get(numFmtId) ?? builtInStyle(Number(numFmtId)));
    },
    close(tag) {
      if (tag === 'cellXfs') inCellStyles = false;
    },
  });
  return styles;
}

/** The ids of the date and time formats in ECMA-376, with the East Asian ones. */
function builtInStyle(id: number): NumberStyle {
  const isDate =
    (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
  return isDate ? 'date' : 'plain';
}

function customStyle(formatCode: string): NumberStyle {
  if (/^0{2,32}$/.test(formatCode)) return { digits: formatCode.length };
  const withoutLiterals = formatCode.slice(0, 255).replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, '');
  return /[ymdhs]/i.test(withoutLiterals) ? 'date' : 'plain';
}
