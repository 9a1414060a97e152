import { describe, expect, test } from 'vitest';
import { read, readLines, reportOn } from './samples.ts';

describe('an unread column that would change the result stops the import', () => {
  test.each([
    ['price,Bestellstatus', '5,storniert', 'status=Bestellstatus', '1×5 returned'],
    ['price,Outcome', '5,Cancelled', 'status=Outcome', '1×5 returned'],
    ['price,status,Courier Status', '5,paid,Returned', 'lineStatus=Courier Status', '1×5 returned'],
    ['price,Refunded', '5,yes', 'returned=Refunded', '1×5 returned'],
    ['price,Refund date', '5,2026-04-11', 'cancelledAt=Refund date', '1×5 returned'],
    ['qty,price,Qty refunded', '3,5,1', 'returnedQuantity=Qty refunded', '2×5'],
    ['price,Menge', '5,3', 'quantity=Menge', '3×5'],
    ['qty,Amount', '2,10', 'lineTotal=Amount', '2×5'],
    ['qty,price,Total', '2,5,8', 'lineTotal=Total', '2×4'],
    ['price,Sales', '5,3', 'lineTotal=Sales', '1×3'],
    ['qty,Selling price', '2,5', 'unitPrice=Selling price', '2×5'],
    ['price,Währung', '5,EUR', 'currency=Währung', '1×5 EUR'],
    ['price,Paid in', '5,JPY', 'currency=Paid in', '1×5 JPY'],
    ['price,Discount', '50,0.1', 'discountRate=Discount', '1×45'],
    ['price,Discount', '50,10', 'discount=Discount', '1×40'],
    ['qty,price,line_total,discount_amount', '2,5,10,4', 'discount=discount_amount', '2×3'],
  ])('%s of %s', async (header, row, advice, line) => {
    const content = `sku,${header}\np,${row}`;
    const [field = '', column = ''] = advice.split('=');
    await expect(readLines(content)).rejects.toThrow(
      new RegExp(`line 2: the column "${column}" .* Pass --map '?${advice}`),
    );
    expect(await readLines(content, { map: [[field, column]] })).toEqual([`- p ${line}`]);
    expect(await readLines(content, { ignoredColumns: [column] })).toHaveLength(1);
  });

  test('however far down it first matters, and in JSON too', async () => {
    await expect(readLines(`sku,State\n${'p,Texas\n'.repeat(5000)}p,refunded`)).rejects.toThrow(
      'line 5002: the column "State"',
    );
    await expect(readLines('{"items":[{"sku":"p","count":2}]}')).rejects.toThrow('--map quantity=count');
    await expect(readLines('{"payment":{"state":"voided"},"items":[{"sku":"p"}]}')).rejects.toThrow(
      '--map status=payment.state',
    );
  });

  test('but not one that changes nothing', async () => {
    const header = 'sku,price,State,Marital status,Fulfillment status,Units,Returning customer,Discount code';
    expect(await readLines(`${header}\np,5,Ohio,single,shipped,1,yes,SAVE10`)).toEqual(['- p 1×5']);
    expect(await readLines('sku,Amount,Menge\np,5,3', { type: 'view' })).toHaveLength(1);
  });

  test("an order's total is not offered as a line's", async () => {
    await expect(readLines('order_id,sku,Total\n1,a,30\n1,b,30')).rejects.toThrow(
      /not read. Pass --ignore-column Total/,
    );
  });

  test('in a catalogue too', async () => {
    await expect(read('sku,On hand qty\np,0', { kind: 'products' })).rejects.toThrow(
      "--map 'inStock=On hand qty'",
    );
    await expect(read('sku,status\np,retired', { kind: 'products' })).rejects.toThrow(
      '--status-name retired=listed',
    );
  });
});

describe('suggestions', () => {
  test.each([
    ['Order Date,Ship Date,Paid date', '2026-04-10,2026-04-14,2026-04-11', []],
    ['shipping_limit_date,Lead time,Sale date', '2026-04-14,3,2026-04-10', ["--map 'occurredAt=Sale date'"]],
    ['Order Date,Purchase time', '2026-04-10,10:30', ["--map 'occurredAt=Purchase time'"]],
    ['Receipt Number,Price type,Agent,Category code', ',retail,Kim,55', []],
    ['Compare at price,Total price', '9,18', ["--map 'lineTotal=Total price'"]],
  ])('for %s', async (header, row, suggestions) => {
    expect(await reportOn(`sku,${header}\np,${row}`, { type: 'view' })).toMatchObject({ suggestions });
  });

  test('a product is not named after its order, nor after whoever else is called Name', async () => {
    expect(await read('sku,Name\np,#1001', { type: 'view' })).not.toMatchObject([
      { name: expect.anything() },
    ]);
    expect(await read('sku,Name,Product name\np,Kim,Bag')).toMatchObject([{ name: 'Bag' }]);
  });
});

describe('a table with no header', () => {
  const content = '101\t7001\t55\tpv\t1775811600\n102\t7001\t55\tfav\t1775811660\n';

  test('is refused, even where --map names the values of its first row', async () => {
    const advice = /no header row: line 1 holds "101", .*Try: --columns userId,productId,,type,occurredAt$/;
    await expect(read(content)).rejects.toThrow(advice);
    await expect(
      read(content, {
        map: [
          ['productId', '7001'],
          ['type', 'pv'],
        ],
      }),
    ).rejects.toThrow(advice);
  });

  test('is read whole with --columns', async () => {
    expect(await read(content, { columns: ['user_id', 'sku', '', 'type', 'time'] })).toEqual([
      { userId: '101', productId: '7001', type: 'view', occurredAt: 1_775_811_600 },
      { userId: '102', productId: '7001', type: 'like', occurredAt: 1_775_811_660 },
    ]);
  });
});
