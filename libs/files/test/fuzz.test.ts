import { gzipSync } from 'node:zlib';
import { InputError } from '@bestboard/ranking';
import { expect, test } from 'vitest';
import { readRecords, textRow, workbook } from './samples.ts';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 150);
const TROUBLE = [
  '"',
  ',',
  ';',
  '\n',
  '\r',
  '\0',
  '{',
  '[',
  ']',
  '}',
  '\\',
  '<',
  '&',
  '.',
  '/',
  ':',
  '-',
  'é',
  '9e99',
  '__proto__',
];

const CSV =
  'time,sku,qty,price,name,returned\n13/04/2026 3:04 PM,7.0,-2,"$1,234.5","A ""b""",no\n46125.5,p,1,2,c,1\n';
const RECORD =
  '{"time":"2026-04-13T15:04:05Z","user":{"id":7},"category":["a/b"],"items":[{"sku":"p","price":"2,5"}]}';
const SHEET = `${textRow('time', 'sku')}<row r="2"><c r="A2" s="1"><v>46125.5</v></c><c t="s"><v>0</v></c></row>`;

function mutate(original: Uint8Array | string, random: (below: number) => number): Buffer {
  let bytes = Buffer.from(original);
  for (let edits = 1 + random(4); edits > 0; edits--) {
    const at = random(bytes.length);
    const inserted =
      random(5) === 0 ? Buffer.of(random(256)) : Buffer.from(TROUBLE[random(TROUBLE.length)] ?? '');
    bytes = Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + random(3))]);
  }
  return random(6) === 0 ? bytes.subarray(0, random(bytes.length)) : bytes;
}

test.each([
  ['CSV', CSV],
  ['gzip', gzipSync(CSV)],
  ['NDJSON', `${RECORD}\n${RECORD}\n`],
  ['JSON', `[${RECORD},\n${RECORD}]`],
  [
    'XML',
    '<rss><item><g:id>p</g:id><title>A &amp; B</title><g:price>2 USD</g:price><link href="/p"/></item></rss>',
  ],
  [
    'orders',
    'order_id,time,type,sku,qty,price,discount %,status\n1,2026-04-10,buy,p,2,5,10,paid\n,,,q,1,3,,\n',
  ],
  ['zip', workbook({ One: SHEET })],
  ['sheet', SHEET],
])(
  'damaged %s gives records or an error that names a cause',
  { timeout: 120_000 },
  async (format, original) => {
    let state = 1;
    const random = (below: number) => {
      state = (state * 48_271) % 2_147_483_647;
      return state % Math.max(below, 1);
    };
    for (let round = 0; round < ROUNDS; round++) {
      const damaged = mutate(original, random);
      const content = format === 'sheet' ? workbook({ One: damaged.toString() }) : damaged;
      const outcome = await readRecords(content).catch((error) => error);
      if (outcome instanceof InputError) continue;
      expect(outcome, JSON.stringify(damaged.toString())).toBeInstanceOf(Array);
      expect(JSON.stringify(outcome)).not.toMatch(/:null|"undefined|NaN/);
    }
  },
);
