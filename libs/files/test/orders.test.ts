import { describe, expect, test } from 'vitest';
import { read, readLines, reportOn } from './samples.ts';

describe('statuses', () => {
  const withStatus = (status: string, options = {}) =>
    readLines(`order_id,sku,price,Order Status\n1,p,5,${status}`, options);

  test.each([
    ...[
      'Completed',
      'wc-on-hold',
      'PARTIALLY_REFUNDED',
      'Shipped - Delivered to Buyer',
      '배송 완료',
      '취소요청',
      '',
      '-',
    ].map((word) => [word, '']),
    ...[
      'Canceled',
      'order_refunded',
      'voided',
      'Shipped - Returned to Seller',
      '취소완료 - 환불완료',
      '반품',
    ].map((word) => [word, ' returned']),
    ...['failed', 'checkout-draft', '결제실패'].map((word) => [word, ' failed']),
  ])('"%s"', async (word, mark) => {
    expect(await withStatus(word)).toEqual([`1 p 1×5${mark}`]);
  });

  test('those that are not understood stop the import together, until flags settle them', async () => {
    await expect(withStatus('closed\n2,p,5,not cancelled\n3,p,5,closed')).rejects.toThrow(
      /line 2: the status "closed" is not understood. Pass --status-name closed=sold .*\nline 3: .*'not cancelled=sold'[^\n]*$/,
    );
    expect(await withStatus('Closed', { statusNames: [['closed', 'cancelled']] })).toEqual([
      '1 p 1×5 returned',
    ]);
    expect(await withStatus('Closed', { map: [['status', '']] })).toEqual(['1 p 1×5']);
    await expect(withStatus('paid', { statusNames: [['paid', 'good']] })).rejects.toThrow(
      'the choices are sold',
    );
  });

  test('the worst of several stands, and a time of cancelling is one', async () => {
    const content =
      'sku,status,payment_status,cancelled_at\na,shipped,refunded,\nb,shipped,paid,2026-04-10\nc,shipped,paid,0000-00-00';
    expect(await readLines(content)).toEqual(['- a 1×? returned', '- b 1×? returned', '- c 1×?']);
  });

  test.each([
    ['refund_status', 'Completed', ' returned'],
    ['return_status', 'Approved', ' returned'],
    ['return_status', 'Rejected', ''],
    ['return_status', 'Not Returned', ''],
    ['cancel_status', 'Cancelled', ' returned'],
    ['is_test,is_deleted', 'false,true', ' returned'],
    ['deleted_at', '2026-04-11', ' returned'],
  ])('%s of %s', async (header, row, mark) => {
    expect(await readLines(`sku,${header}\np,${row}`)).toEqual([`- p 1×?${mark}`]);
  });

  test("a return's status is not read backwards as the order's", async () => {
    const map = [['status', 'return_status']] as const;
    expect(await readLines('sku,return_status\na,Approved\nb,Rejected', { map })).toEqual([
      '- a 1×? returned',
      '- b 1×?',
    ]);
  });

  test('a mark takes several columns, and none that the file lacks', async () => {
    const map = [
      ['cancelMark', 'why'],
      ['cancelMark', 'fault'],
    ] as const;
    expect(await readLines('sku,why,fault\na,late,\nb,-,torn\nc,,', { map })).toEqual([
      '- a 1×? returned',
      '- b 1×? returned',
      '- c 1×?',
    ]);
    await expect(readLines('sku,why\na,', { map })).rejects.toThrow('no column "fault"');
  });

  test('only an order has one, and a declined refund takes nothing back', async () => {
    expect(await readLines('type,sku,status\nview,a,200\nrefund,b,declined')).toEqual(['- a 1×?', 'ignored']);
  });

  test('a partial refund is noted', async () => {
    const report = await reportOn('sku,price,status\np,5,partially_refunded', { type: 'order' });
    expect(report?.notes).toEqual([expect.stringContaining('count in full')]);
  });
});

describe('money', () => {
  test.each([
    ['qty,Sales', '3,90', '3×30'],
    ['qty,price,item_total', '2,10,18', '2×9'],
    ['qty,Sales,Discount', '2,80,0.2', '2×40'],
    ['qty,price,line_total,discount_amount', '2,10,15,5', '2×7.5'],
    ['qty,price,discount_amount', '2,10,-5', '2×7.5'],
    ['qty,price,discount', '2,10,25%', '2×7.5'],
    ['qty,price,discount', '2,10,$5', '2×7.5'],
    ['qty,price,discount', '2,1000,500', '2×750'],
    ['qty,price,discount', '2,10,0', '2×10'],
    ['qty,price,Discount (%)', '2,10,25', '2×7.5'],
    ['qty,price,discount_rate', '2,10,0.25', '2×7.5'],
    ['qty,price,Total', '3,3.33,10', '3×3.33'],
    ['qty,price,Order Total,Tax Amount', '2,10,27,2', '2×10'],
    ['qty,price,returned_quantity', '3,10,1', '2×10'],
    ['price', '900 JPY', '1×900 JPY'],
    ['Price (EUR)', '9', '1×9 EUR'],
    ['price,currency', '$9,cad', '1×9 CAD'],
    ['price,통화', '900,원', '1×900 KRW'],
  ])('%s of %s', async (header, row, line) => {
    expect(await readLines(`sku,${header}\np,${row}`)).toEqual([`- p ${line}`]);
  });

  test('a discount that cannot be read, or is more than its line, spoils the line', async () => {
    expect(await readLines('sku,price,discount_amount\np,5,some\np,5,6')).toEqual([
      'discount: "some" is not a number',
      "the discount of 6 is more than the line's 5",
    ]);
  });

  test("an order's discount is shared out by its lines' amounts", async () => {
    const lines = ['1 a 2×13.5', '1 b 1×9'];
    expect(await readLines('order_id,sku,qty,price,order_discount\n1,a,2,15,4\n1,b,1,10,4')).toEqual(lines);
    const items = [
      { sku: 'a', qty: 2, price: 15 },
      { sku: 'b', price: 10 },
    ];
    expect(await readLines(JSON.stringify({ orderId: 1, discountAmount: 4, items }))).toEqual(lines);
    expect(await readLines(JSON.stringify({ orderId: 1, discountPercent: 10, items }))).toEqual(lines);
    const map = [['refundAmount', 'refunded']] as const;
    expect(await readLines(JSON.stringify({ orderId: 1, refunded: 4, items }), { map })).toEqual(lines);
  });
});

describe("a sum that may be the order's", () => {
  test.each([
    ['price,discount_amount', '60,10', '40,10', 'orderDiscount=discount_amount', ['1×54', '1×36']],
    ['price,discount_amount', '60,10', '40,', 'orderDiscount=discount_amount', ['1×54', '1×36']],
    ['price,revenue', '60,90', '40,90', 'orderTotal=revenue', ['1×54', '1×36']],
    ['qty,line_total', '1,30', '2,30', 'orderTotal=line_total', ['1×10', '2×10']],
    [
      'qty_ordered,item_id,price,discount_amount',
      '1,1,60,10',
      '1,2,40,10',
      'orderDiscount=discount_amount',
      ['1×54', '1×36'],
    ],
  ])('is asked about: %s of %s and %s', async (header, a, b, advice, [first, second]) => {
    const content = `order_id,sku,${header}\n1,a,${a}\n1,b,${b}`;
    await expect(readLines(content)).rejects.toThrow(`Pass --map ${advice} if it is the order's`);
    const map = [advice.split('=') as [string, string]];
    expect(await readLines(content, { map })).toEqual([`1 a ${first}`, `1 b ${second}`]);
  });

  test.each([
    'Sales\n1,a,9\n1,b,9\n2,a,9\n2,c,5',
    'price,revenue\n1,a,9,9\n1,b,9,9',
    'price,line_discount\n1,a,9,1\n1,b,5,1',
  ])("is the line's in %j", async (rest) => {
    expect(await readLines(`order_id,sku,${rest}`)).toContainEqual(expect.stringMatching(/^1 a 1×[89]$/));
  });
});

test.each([
  ['2026-04-10', '2026-05-01 03:00', '2026-04-10T00:00:00'],
  ['2026-04-10', '2026-04-11 03:00', '2026-04-11T03:00:00'],
])('an order of %s, in a row created at %s', async (date, time, occurredAt) => {
  expect(await read(`sku,order_date,created_at\np,${date},${time}`)).toMatchObject([{ occurredAt }]);
});

describe('rows of one order', () => {
  const HEADER = 'order_id,time,user_id,status,currency,sku,price\n';

  test('later rows take what only the first says', async () => {
    const rows = '1,2026-04-10,u,cancelled,EUR,a,1\n,,,,,b,2\n1,2026-04-10,,,,c,3\n,2026-04-10,,paid,,d,4';
    expect(await readLines(HEADER + rows)).toEqual([
      '1 a 1×1 EUR returned',
      '1 b 1×2 EUR returned',
      '1 c 1×3 EUR returned',
      '- d 1×4',
    ]);
    expect((await read(HEADER + rows))[1]).toMatchObject({ userId: 'u', occurredAt: '2026-04-10T00:00:00' });
  });

  test('where sound orders have no status, a row keeps its own', async () => {
    const rows = '1,2026-04-10,u,returned,,a,1\n1,2026-04-10,u,,,b,2\n2,2026-04-10,u,,,c,3';
    expect(await readLines(HEADER + rows)).toEqual(['1 a 1×1 returned', '1 b 1×2', '2 c 1×3']);
  });

  test("a row with no status takes its order's from further up, and cannot from further down", async () => {
    const rows = ['1,2026-04-10,u,cancelled,,a,1', '2,2026-04-10,u,paid,,b,2', '1,2026-04-10,u,,,c,3'];
    expect(await readLines(HEADER + rows.join('\n'))).toEqual([
      '1 a 1×1 returned',
      '2 b 1×2',
      '1 c 1×3 returned',
    ]);
    await expect(readLines(HEADER + rows.toReversed().join('\n'))).rejects.toThrow('Sort the file by order');
  });

  test("an order's own row is no line, and neither is a row of totals", async () => {
    expect(await readLines(`${HEADER}1,2026-04-10,u,paid,,,\n,,,,,a,1\n,,,,,Total,1`)).toEqual([
      'ignored',
      '1 a 1×1',
      '- Total 1×1',
    ]);
  });

  test('the parts of a configurable product or a bundle are no lines, and a gift is', async () => {
    const lines = (rows: string[]) =>
      readLines(`order_id,sku,product_type,price\n${rows.map((row) => `1,${row}`).join('\n')}`);
    const shirt = ['shirt,configurable,40', 'shirt-s,simple,0'];
    expect(await lines([...shirt, 'gift,simple,0', 'kit,bundle,9', 'x,simple,0', 'y,simple,'])).toEqual([
      '1 shirt 1×40',
      'ignored',
      '1 gift 1×0',
      '1 kit 1×9',
      'ignored',
      'ignored',
    ]);
    expect(await lines(shirt.toReversed())).toEqual(['ignored', '1 shirt 1×40']);
    expect(await readLines('order_id,sku,parent_item_id,price\n1,kit,,9\n1,x,7,4')).toEqual([
      '1 kit 1×9',
      'ignored',
    ]);
  });
});

test('types go by the names of exports, and by those that a flag gives', async () => {
  const content = 'type,sku\npv,p\nBuy,p\n3,p';
  expect(await read(content)).toMatchObject([
    { type: 'view' },
    { type: 'order' },
    expect.stringContaining('--type-name 3=TYPE'),
  ]);
  expect(
    await read(content, {
      typeNames: [
        ['3', 'cart'],
        ['PV', 'like'],
      ],
    }),
  ).toMatchObject([{ type: 'like' }, {}, { type: 'cart' }]);
});
