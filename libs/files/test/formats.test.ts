import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import type { FileReport } from '../src/index.ts';
import { read, readLines, readRecords, textRow, workbook, zip } from './samples.ts';

const CLEAN = 'product_id,name,price\np1,똠 가방,12.5\np2,"Hat, red",3\n';
const RECORDS = [
  { productId: 'p1', name: '똠 가방', unitPrice: 12.5 },
  { productId: 'p2', name: 'Hat, red', unitPrice: 3 },
];
const LINES = RECORDS.map((record) => JSON.stringify(record));
const WORKBOOK = workbook({
  Sales:
    textRow('Report') +
    textRow('Product ID', 'Name', 'Price') +
    textRow('p1', '똠 가방', '12.5') +
    textRow('p2', 'Hat, red', '3'),
});

test.each(
  Object.entries({
    CSV: CLEAN,
    'a BOM and CRLF': `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`,
    'old Mac line ends': CLEAN.replaceAll('\n', '\r'),
    'titles and empty rows': `Sales, by price\n\n${CLEAN.replace('\np2', '\n,,\n \np2')}\n`,
    semicolons: 'sep=;\nProduct ID;NAME;Price*\np1;똠 가방;12,5\np2;Hat, red;3',
    tabs: 'sku\tname\tprice\np1\t똠 가방\t12.5\np2\tHat, red\t3\n',
    'loose spaces and quotes': 'product_id, name, price\n="p1", "똠 가방" , 12.5\np2, "Hat, red", 3\n',
    'a separator after each row': 'product_id,name,price\np1,똠 가방,12.5,\np2,"Hat, red",3,\n',
    'a repeated header': CLEAN.replace('p2', 'product_id,name,price\np2'),
    gzip: gzipSync(CLEAN),
    NDJSON: LINES.join('\r\n'),
    'a JSON array': JSON.stringify(RECORDS, null, 2),
    'a wrapped array': JSON.stringify({ data: RECORDS, next: null }),
    'indented objects in a row': RECORDS.map((record) => JSON.stringify(record, null, 2)).join('\n'),
    XML: `\n<?xml version="1.0"?><products>${RECORDS.map(({ productId, name, unitPrice }) => `<product><sku>${productId}</sku><name><![CDATA[${name}]]></name><price>${unitPrice}</price></product>`).join('')}</products>`,
    'a workbook': WORKBOOK,
    'a gzipped workbook': gzipSync(WORKBOOK),
  }),
)('reads %s', async (_, content) => {
  expect(await read(content)).toEqual(RECORDS);
});

test('reads another encoding only when it is named', async () => {
  const content = iconv.encode(CLEAN, 'cp949');
  await expect(read(content)).rejects.toThrow(/not utf-8 text.*--encoding/);
  expect(await read(content, { encoding: 'CP949' })).toEqual(RECORDS);
  await expect(read(content, { encoding: 'klingon' })).rejects.toThrow('not a known encoding');
});

describe('CSV', () => {
  test('counts lines through titles and quoted line ends, and reports rows of the wrong width', async () => {
    const content =
      'Title\r\n\r\nproductId,name,qty\r\np1,"a\r\nb",1\r\np2,7" tin\r\np3,Hat, red,\r\nTotal,,1\r\np4,"cut';
    expect(await readRecords(content)).toMatchObject([
      { line: 4, fields: { name: 'a\r\nb' } },
      { line: 6, problem: 'the row is cut short: it has 2 of 3 columns' },
      { line: 7, problem: expect.stringContaining('4 columns and the header 3') },
      { line: 8, problem: 'the row holds totals' },
      { line: 9, problem: 'the row is cut short inside quotes' },
    ]);
  });

  test('counts lines on when the first quote comes late', async () => {
    const plain = ' p1, 가방\r\n'.repeat(10_000);
    expect((await readRecords(`productId,name\r\n${plain}p2,"a,b"\r\np3,c`)).slice(-3)).toMatchObject([
      { line: 10_001, fields: { productId: 'p1', name: '가방' } },
      { line: 10_002, fields: { name: 'a,b' } },
      { line: 10_003, fields: { name: 'c' } },
    ]);
  });

  test.each(['p1,"Bag,1\np2,Hat,2\np3,Cap,3\n', 'p1,"Bag,1\np2,7" tin,2\n'])(
    'refuses a quote that hides rows',
    async (rows) => {
      await expect(read(`productId,name,qty\n${rows}`)).rejects.toThrow('line 2: a quote is opened');
    },
  );
});

describe('JSON', () => {
  test('a damaged line spoils only itself', async () => {
    expect(await readRecords(`${LINES[0]}\n\n{"card": "4111\n7\n${LINES[1]}`)).toMatchObject([
      { line: 1 },
      { line: 3, problem: 'the line is not valid JSON, or is cut short' },
      { line: 4, problem: 'a record must be a JSON object' },
      { line: 5, fields: RECORDS[1] },
    ]);
  });

  test('numbers the lines and entries of an array, and refuses one cut short', async () => {
    const content = JSON.stringify(RECORDS, null, 2);
    expect(await readRecords(content)).toMatchObject([
      { line: 2, entry: 1 },
      { line: 7, entry: 2 },
    ]);
    await expect(read(content.slice(0, -1))).rejects.toThrow('cut short');
  });

  test('reads nested fields and items, and leaves unknown fields behind', async () => {
    const record = { user: { id: 7 }, card: '4111', items: [{ product_id: 'p1', price: '€2,50' }] };
    expect(await read(JSON.stringify(record))).toEqual([
      { userId: '7', items: [{ fields: { productId: 'p1', unitPrice: 2.5, currency: 'EUR' } }] },
    ]);
  });
});

describe('workbooks', () => {
  const header = textRow('productId', 'name', 'date', 'time');

  test('reads shared texts, padded numbers, gaps, dates and times of day', async () => {
    const shared = '<si><r><t>A &amp; </t></r><r><t>B</t></r><rPh><t>guide</t></rPh></si>';
    const rows = `${header}<row r="5"><c s="2"><v>42</v></c><c t="s"><v>0</v></c><c s="1"><v>46122</v></c><c s="1"><v>0.75</v></c></row>
      <row><c r="A6"><v>7</v></c><c r="D6" s="1"><v>46122.5</v></c></row>`;
    expect(await readRecords(workbook({ One: rows }, { shared }))).toEqual([
      { line: 5, fields: { productId: '00042', name: 'A & B', occurredAt: '2026-04-10T18:00:00' } },
      { line: 6, fields: { productId: '7', occurredAt: '2026-04-10T12:00:00' } },
    ]);
    const from1904 = workbook({ One: rows }, { shared, properties: '<workbookPr date1904="1"/>' });
    expect(await read(from1904)).toMatchObject([{ occurredAt: '2030-04-11T18:00:00' }, {}]);
  });

  test('reports ids that the sheet ruined, and formulas with no value', async () => {
    const cells = ['<c s="1"><v>46122</v></c>', '<c><v>1234567890123450</v></c>', '<c><f>B1</f><v/></c>'];
    expect(
      await read(workbook({ One: header + cells.map((cell) => `<row>${cell}</row>`).join('') })),
    ).toEqual([
      'productId: a date is not an id',
      expect.stringContaining('digits a spreadsheet has lost'),
      'productId: "#CALC!" is not an id',
    ]);
  });

  test('follows the links to its parts, whatever their names, and passes over a chart sheet', async () => {
    const links = (...list: string[][]) =>
      `<Relationships>${list.map(([id, type, part]) => `<Relationship Id="${id}" Type="x/${type}" Target="${part}"/>`).join('')}</Relationships>`;
    const content = zip({
      '_rels/.rels': links(['1', 'officeDocument', '/book/main.xml']),
      'book/main.xml': '<workbook><sheet name="Chart" r:id="1"/><sheet name="Sales" r:id="2"/></workbook>',
      'book/_rels/main.xml.rels': links(
        ['1', 'chartsheet', 'chart.xml'],
        ['2', 'worksheet', 'sheets/the%20sales.xml'],
        ['3', 'sharedStrings', '../xl/sharedStrings.xml'],
      ),
      'book/chart.xml': '<chartsheet/>',
      'book/sheets/the sales.xml': `<worksheet>${header}<row><c t="s"><v>0</v></c></row></worksheet>`,
      'xl/SharedStrings.xml': '<sst><si><t>p1</t></si></sst>',
    });
    expect(await read(content)).toEqual([{ productId: 'p1' }]);
  });

  test('a cell merged over rows is in each that has anything of its own', async () => {
    const rows = [
      ['order_id', 'sku', 'time'],
      ['1', 'a', '2026-04-10'],
      ['', 'b'],
      [],
      ['2', 'c', '2026-04-11'],
      ['', '', '2026-04-12'],
    ];
    const merges = ['A2:A4', 'B3:B4', 'C2:C4', 'B5:B6'].map((range) => `<mergeCell ref="${range}"/>`);
    const content = workbook({
      One: `${rows.map((row) => textRow(...row)).join('')}<mergeCells>${merges.join('')}</mergeCells>`,
    });
    expect(await read(content)).toEqual([
      { orderId: '1', productId: 'a', occurredAt: '2026-04-10T00:00:00' },
      { orderId: '1', productId: 'b', occurredAt: '2026-04-10T00:00:00' },
      { orderId: '2', productId: 'c', occurredAt: '2026-04-11T00:00:00' },
      { productId: 'c', occurredAt: '2026-04-12T00:00:00' },
    ]);
  });

  test('a cell shown as a percentage is one', async () => {
    const rows = `${textRow('sku', 'price', 'Discount %')}<row><c><v>7</v></c><c><v>50</v></c><c s="3"><v>0.1</v></c></row>`;
    expect(await readLines(workbook({ One: rows }))).toEqual(['- 7 1×45']);
  });

  test('says which sheets were left unread', async () => {
    const content = workbook({
      Blank: '<sheetData/>',
      Notes: textRow('Hello'),
      Sales: header + textRow('p1'),
    });
    await expect(read(content, { required: ['productId'] })).rejects.toThrow(
      'Only the sheet "Notes" is read. --sheet chooses another: "Blank", "Sales"',
    );
    expect(await read(content, { sheet: 'Sales' })).toEqual([{ productId: 'p1' }]);
  });
});

describe('columns', () => {
  const content = 'Invoice No,StockCode,InvoiceDate,Country\n1,p1,2026-04-10,UK\n';

  test('suggests a --map for a missing column', async () => {
    await expect(read(content, { required: ['occurredAt', 'productId', 'type'] })).rejects.toThrow(
      "Try: --map occurredAt=InvoiceDate --map productId=StockCode --map 'orderId=Invoice No' --type TYPE",
    );
    await expect(read(LINES.join('\n'), { required: ['occurredAt'] })).rejects.toThrow(
      'no column for the time',
    );
  });

  test('follows --map and the shop’s own names, and reports the rest', async () => {
    const reports: FileReport[] = [];
    const records = await read(content, {
      map: [['product_id', 'stock code']],
      fieldNames: { invoiceDate: 'occurredAt' },
      onFile: (report) => reports.push(report),
    });
    expect(records).toEqual([{ productId: 'p1', occurredAt: '2026-04-10T00:00:00' }]);
    expect(reports).toMatchObject([
      { unusedColumns: ['Invoice No', 'Country'], suggestions: ["--map 'orderId=Invoice No'"] },
    ]);
  });

  test('refuses a --map that names nothing, and twin columns', async () => {
    await expect(read(content, { map: [['colour', 'Country']] })).rejects.toThrow(
      'unknown --map field "colour"',
    );
    await expect(read(content, { map: [['userId', 'Buyer']] })).rejects.toThrow('no column "Buyer"');
    await expect(read('sku,Price,price\np,1,2')).rejects.toThrow('two columns could be unitPrice');
    expect(await read('sku,Price,price\np,1,2', { map: [['price', 'price']] })).toMatchObject([
      { unitPrice: 2 },
    ]);
  });
});

describe('limits', () => {
  const huge = 'x'.repeat(1_200_000);

  test.each([
    ['an empty file', '', 'the file is empty'],
    ['a long row', `productId,name\np,${huge}`, 'line 2: the row is over 1 MiB'],
    ['a long line', `{"name":"${huge}"}`, 'line 1: the record is over 1 MiB'],
    ['a long entry', `[{"name":"${huge}"}]`, 'line 1: the record is over 1 MiB'],
    ['a long cell', workbook({ One: textRow(huge) }), 'over 1 MiB'],
    ['a wide table', `productId${',x'.repeat(1000)}\n`, 'over 1000 columns'],
    ['a wide sheet', workbook({ One: '<row><c r="XFD1"><v>1</v></c></row>' }), 'over 1000 columns'],
    ['a long item', `<rss><item>${'<a>x</a>'.repeat(600_000)}</item></rss>`, 'the record is over 1 MiB'],
    ['deep XML', `<rss>${'<a>'.repeat(100)}`, 'nests over 64 deep'],
    ['XML cut short', '<rss>\n<item><id>1</id>', 'not valid XML, or is cut short (line 2'],
    ['an entity of its own', '<!DOCTYPE a [<!ENTITY b "c">]><a><item>&b;</item></a>', 'not valid XML'],
    ['XML with no items', '<?xml version="1.0"?><Workbook/>', 'save it as .xlsx or CSV'],
    ['gzip cut short', gzipSync(CLEAN).subarray(0, 30), 'gzip data is damaged'],
    ['a workbook cut short', WORKBOOK.subarray(0, 300), 'workbook is damaged'],
  ])('refuses %s', async (_, content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });

  test('refuses deep nesting', async () => {
    expect(await read(`${LINES[0]}\n{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`)).toEqual([
      RECORDS[0],
      'the record nests over 32 deep',
    ]);
  });

  test.each([
    [2 ** 30, 'unpacks to more than 256 MiB'],
    [10, 'workbook is damaged'],
  ])('refuses a sheet that claims to unpack to %d bytes', async (claimedBytes, message) => {
    const content = Buffer.from(WORKBOOK);
    const lastEntry = content.lastIndexOf('PK\x01\x02');
    content.writeUInt32LE(claimedBytes, lastEntry + 24);
    await expect(read(content)).rejects.toThrow(message);
  });

  test('stops unpacking a gzip bomb', async () => {
    const blankLine = gzipSync(`${' '.repeat(1_000_000)}\n`);
    const bomb = Buffer.concat([gzipSync(`${LINES[0]}\n`), ...Array(280).fill(blankLine)]);
    await expect(read(bomb)).rejects.toThrow('unpacks to more than 256 MiB');
  }, 60_000);
});
