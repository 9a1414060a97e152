import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import { afterAll } from 'vitest';
import { type ReadOptions, readFiles } from '../src/index.ts';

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

/** The values that one column's cells are read as. */
export async function readColumn(field: string, cells: string[], options: Partial<ReadOptions> = {}) {
  const records = await read(`productId\t${field}\n${cells.map((cell) => `p\t${cell}\n`).join('')}`, options);
  return records.map((record) => (typeof record === 'string' ? record : record[field]));
}

/** Style 1 shows a date, style 2 pads to five digits. Each sheet is given as the XML of its rows. */
export function workbook(sheets: Record<string, string>, { shared = '', properties = '' } = {}): Uint8Array {
  const names = Object.keys(sheets);
  const link = (id: string, type: string) => `<Relationship Id="${id}" Type="x/${type}" Target="${id}.xml"/>`;
  const parts = {
    'xl/workbook.xml': `<workbook>${properties}<sheets>${names.map((name) => `<sheet name="${name}" r:id="${name}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${link('texts', 'sharedStrings')}${link('styles', 'styles')}${names.map((name) => link(name, 'worksheet')).join('')}</Relationships>`,
    'xl/texts.xml': `<sst>${shared}</sst>`,
    'xl/styles.xml':
      '<styleSheet><numFmt numFmtId="164" formatCode="00000"/><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="164"/></cellXfs></styleSheet>',
    ...Object.fromEntries(names.map((name) => [`xl/${name}.xml`, `<worksheet>${sheets[name]}</worksheet>`])),
  };
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

export const textRow = (...texts: string[]) =>
  `<row>${texts.map((text) => `<c t="inlineStr"><is><t>${text}</t></is></c>`).join('')}</row>`;
