import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterAll } from 'vitest';
import { type FileReport, itemsOf, type ReadOptions, readFiles } from '../src/index.ts';

const folder = mkdtempSync(join(tmpdir(), 'bestboard-files-'));
afterAll(() => rmSync(folder, { recursive: true }));
let saved = 0;

export type Content = string | Uint8Array;

function save(content: Content): string {
  const path = join(folder, `file-${++saved}`);
  writeFileSync(path, content);
  return path;
}

export async function readRecords(contents: Content | Content[], options: Partial<ReadOptions> = {}) {
  const paths = (Array.isArray(contents) ? contents : [contents]).map(save);
  const records = [];
  for await (const batch of readFiles(paths, { kind: 'events', required: [], ...options })) {
    records.push(...batch.records);
  }
  return records;
}

/** Each record's fields, or what is wrong with it. */
export async function read(contents: Content | Content[], options: Partial<ReadOptions> = {}) {
  return (await readRecords(contents, options)).map((record) => {
    if ('problem' in record) return record.problem;
    return record.faults ? Object.values(record.faults).join('; ') : record.fields;
  });
}

export async function reportOn(content: Content, options: Partial<ReadOptions> = {}) {
  const reports: FileReport[] = [];
  await readRecords(content, { ...options, onFile: (report) => reports.push(report) });
  return reports[0];
}

/** Each line as `order product quantity×price`, with what else became of it. */
export async function readLines(content: Content, options: Partial<ReadOptions> = {}) {
  return (await readRecords(content, { type: 'order', ...options })).flatMap((record) => {
    if ('problem' in record) return record.problem;
    if (record.isIgnored) return 'ignored';
    return itemsOf(record).map(({ fields, faults }) => {
      const { productId, quantity = 1, unitPrice = '?' } = fields;
      const all = { ...record.fields, ...fields };
      const marks = ['returned', 'failed', 'cancelsOrder'].filter((mark) => all[mark]);
      const line = [
        all.orderId ?? '-',
        productId,
        `${quantity}×${unitPrice}`,
        all.currency ?? [],
        marks,
      ].flat();
      return faults ? Object.values(faults)[0] : line.join(' ');
    });
  });
}

/** The values that one column's cells are read as. */
export async function readColumn(field: string, cells: string[], options: Partial<ReadOptions> = {}) {
  const records = await read(`productId\t${field}\n${cells.map((cell) => `p\t${cell}\n`).join('')}`, options);
  return records.map((record) => (typeof record === 'string' ? record : record[field]));
}

/** Style 1 shows a date, 2 pads to five digits, 3 shows a percentage. Each sheet is given as the XML of its rows. */
export function workbook(sheets: Record<string, string>, { shared = '', properties = '' } = {}): Uint8Array {
  const names = Object.keys(sheets);
  const link = (id: string, type: string) => `<Relationship Id="${id}" Type="x/${type}" Target="${id}.xml"/>`;
  const parts = {
    'xl/workbook.xml': `<workbook>${properties}<sheets>${names.map((name) => `<sheet name="${name}" r:id="${name}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${link('texts', 'sharedStrings')}${link('styles', 'styles')}${names.map((name) => link(name, 'worksheet')).join('')}</Relationships>`,
    'xl/texts.xml': `<sst>${shared}</sst>`,
    'xl/styles.xml':
      '<styleSheet><numFmt numFmtId="164" formatCode="00000"/><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="164"/><xf numFmtId="9"/></cellXfs></styleSheet>',
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, `<worksheet>${sheets[name]}</worksheet>`])),
  };
  return zip(parts);
}

export function zip(parts: Record<string, string>): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

export const textRow = (...texts: string[]) =>
  `<row>${texts.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join('')}</row>`;
