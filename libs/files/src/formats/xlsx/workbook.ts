import consumers from 'node:stream/consumers';
import { InputError, quote } from '@bestboard/ranking';
import type { Archive, Link } from './archive.ts';

const MAX_BLANK_SHEET_BYTES = 64 * 1024;
const CELL_VALUE = /<(?:\w+:)?(?:v|is)[\s>]/;
const USUAL_WORKBOOK_PART = 'xl/workbook.xml';

/** How a cell's number is shown: as a date or time, as a percentage, padded with zeros to some width, or plainly. */
export type NumberStyle = 'date' | 'percent' | { digits: number } | 'plain';

/** What is needed to read the cells of one sheet. */
export interface Workbook {
  sheet: { name: string; part: string };
  otherSheets: string[];
  sharedTexts: string[];
  styles: NumberStyle[];
  countsDaysFrom1904: boolean;
}

const partOfType = (links: Link[], type: string) => links.find((link) => link.type === type)?.part;

/** A sheet that is blank, or has only a chart drawn on it, is passed over. */
async function firstFilled<Sheet extends { part: string }>(
  archive: Archive,
  sheets: Sheet[],
): Promise<Sheet | undefined> {
  for (const sheet of sheets.slice(0, -1)) {
    if (archive.sizeOf(sheet.part) > MAX_BLANK_SHEET_BYTES) return sheet;
    const text = await archive.open(sheet.part, MAX_BLANK_SHEET_BYTES);
    if (CELL_VALUE.test(await consumers.text(text))) return sheet;
  }
  return sheets.at(-1);
}

export async function readWorkbook(archive: Archive, sheetName: string | undefined): Promise<Workbook> {
  const workbookPart = partOfType(await archive.linksOf(''), 'officeDocument') ?? USUAL_WORKBOOK_PART;
  // The part of an .xlsb workbook is binary.
  if (!archive.has(workbookPart) || workbookPart.endsWith('.bin')) {
    throw new InputError(
      'it is a zip archive but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV',
    );
  }
  const links = await archive.linksOf(workbookPart);
  const linksById = new Map(links.map((link) => [link.id, link]));

  const sheets: { name: string; part: string; visible: boolean }[] = [];
  let countsDaysFrom1904 = false;
  await archive.read(workbookPart, {
    open(tag, attributes) {
      const { name = '', state = 'visible', date1904 } = attributes;
      if (tag === 'workbookPr' && (date1904 === '1' || date1904 === 'true')) countsDaysFrom1904 = true;
      if (tag !== 'sheet') return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1] ?? '';
      const link = linksById.get(id);
      // A chart, a dialog or a macro may have a sheet of its own, with no table on it.
      if (link && link.type !== 'worksheet') return;
      sheets.push({ name, part: link?.part ?? '', visible: state === 'visible' });
    },
  });
  if (sheets.length === 0) throw new InputError('it has no sheet with cells. Save the table as .xlsx or CSV');
  const sheet =
    sheetName === undefined
      ? await firstFilled(
          archive,
          sheets.filter(({ visible }) => visible),
        )
      : sheets.find(({ name }) => name === sheetName);
  if (!sheet) {
    const names = sheets.slice(0, 20).map(({ name }) => quote(name));
    throw new InputError(`choose one of its sheets with --sheet: ${names.join(', ')}`);
  }

  return {
    sheet,
    otherSheets: sheets.filter((other) => other !== sheet && other.visible).map(({ name }) => name),
    sharedTexts: await readSharedTexts(archive, partOfType(links, 'sharedStrings')),
    styles: await readStyles(archive, partOfType(links, 'styles')),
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
  await archive.read(part, {
    open: (tag) => richText.open(tag),
    close: (tag, text) => (tag === 'si' ? texts.push(richText.take()) : richText.close(tag, text)),
  });
  return texts;
}

async function readStyles(archive: Archive, part: string | undefined): Promise<NumberStyle[]> {
  const customStyles = new Map<string, NumberStyle>();
  const styles: NumberStyle[] = [];
  let inCellStyles = false;
  await archive.read(part, {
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
  if (id === 9 || id === 10) return 'percent';
  const isDate =
    (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
  return isDate ? 'date' : 'plain';
}

function customStyle(formatCode: string): NumberStyle {
  if (/^0{2,32}$/.test(formatCode)) return { digits: formatCode.length };
  const withoutLiterals = formatCode.slice(0, 255).replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, '');
  if (withoutLiterals.includes('%')) return 'percent';
  return /[ymdhs]/i.test(withoutLiterals) ? 'date' : 'plain';
}
