import { buffer } from 'node:stream/consumers';
import { InputError } from '@bestboard/ranking';
import { MAX_BUFFERED_BYTES } from '../limits.ts';
import { capBytes, decodeText, openBytes } from './bytes.ts';
import { readCsv } from './csv.ts';
import { looksLikeJson, readJson } from './json.ts';
import { peek } from './peek.ts';
import type { Batches, JsonRow, TableRow } from './rows.ts';
import { readXlsx, type XlsxOptions } from './xlsx/xlsx.ts';
import { looksLikeXml, readXml } from './xml.ts';

const HEAD_CHARACTERS = 64 * 1024;
const ZIP_SIGNATURE = '504b0304';
const OLD_OFFICE_SIGNATURE = 'd0cf11e0';

/** XML gives objects, as JSON does. */
export type OpenedFile =
  { format: 'csv' | 'xlsx'; batches: Batches<TableRow> } | { format: 'json'; batches: Batches<JsonRow> };

export interface OpenOptions extends XlsxOptions {
  encoding: string | undefined;
  scoreHeader(cells: string[]): number;
}

/** Tells a file's format by its content, since exports are often misnamed. */
export async function openFile(path: string, options: OpenOptions): Promise<OpenedFile> {
  const probe = await openBytes(path, options.sizeBytes, () => {});
  const signature = await signatureOf(probe.chunks);
  if (signature === OLD_OFFICE_SIGNATURE) {
    throw new InputError('it is an .xls or password-protected workbook. Save it as .xlsx or CSV');
  }
  const { gzipped, chunks } = await openBytes(path, options.sizeBytes, options.onProgress);
  if (signature === ZIP_SIGNATURE) {
    const source = gzipped ? await buffer(capBytes(chunks, MAX_BUFFERED_BYTES)) : path;
    return { format: 'xlsx', batches: readXlsx(source, options) };
  }

  const text = await peek(
    decodeText(chunks, options.encoding),
    (head) => head.join('').length >= HEAD_CHARACTERS,
  );
  const head = text.head.join('');
  if (looksLikeXml(head)) return { format: 'json', batches: readXml(text.all) };
  return looksLikeJson(head) || /\.(?:json|ndjson|jsonl)(?:\.gz)?$/i.test(path)
    ? { format: 'json', batches: readJson(text.all, head) }
    : { format: 'csv', batches: readCsv(text.all, head, options.scoreHeader) };
}

async function signatureOf(chunks: AsyncIterable<Buffer>): Promise<string> {
  for await (const chunk of chunks) return chunk.toString('hex', 0, 4);
  throw new InputError('the file is empty');
}
