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
    ['price,refunded_at', '5,1775900000', 'cancelledAt=refunded_at', '1×5 returned'],
    ['price,refund_amount', '5,5.00', 'refundAmount=refund_amount', '1×5 returned'],
    ['price,Refunded', '5,2', 'refundAmount=Refunded', '1×3'],
    ['price,return_reason', '5,Too small', 'cancelMark=return_reason', '1×5 returned'],
    ['price,RMA state', '5,approved', 'refundStatus=RMA state', '1×5 returned'],
    ['price,is_paid', '5,false', 'paid=is_paid', '1×5 failed'],
    ['price,payment_status,delivery_status', '5,paid,RTO', 'status=delivery_status', '1×5 returned'],
    ['price,처리현황', '5,고객취소', 'status=처리현황', '1×5 returned'],
    ['qty,price,total_paid', '4,40,40', 'lineTotal=total_paid', '4×10'],
    ['qty,price,sale_price', '2,20,10', 'salePrice=sale_price', '2×10'],
    ['qty,price,discount_amount,coupon_amount', '2,10,3,5', 'couponDiscount=coupon_amount', '2×6'],
    ['price,discount_percent', '10,0.2', 'discountRate=discount_percent', '1×8'],
    ['price_cents', '1999', 'unitPrice=price_cents', '1×19.99'],
    ['currency,price_cents', 'JPY,1999', 'unitPrice=price_cents', '1×1999 JPY'],
    ['price,item_count', '5,3', 'quantity=item_count', '3×5'],
    ['price,items', '5,3', 'quantity=items', '3×5'],
    ['price,Qté', '5,3', 'quantity=Qté', '3×5'],
    ['price,Paid in', '5,HUF', 'currency=Paid in', '1×5 HUF'],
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

  test.each([
    [`sku,stage\n${'p,paid\n'.repeat(300)}p,cancelled`, '--map status=stage'],
    ['sku,status,Courier status\np,paid,Shipping canceled', "--map 'lineStatus=Courier status'"],
    ['sku,Kind\np,Sale\np,Refund', '--map type=Kind'],
    ['sku,price,amount\np,10,3', '--map quantity=amount if'],
    ['{"totalAmount":30,"items":[{"sku":"p"}]}', '--map orderTotal=totalAmount'],
    ['item_id,order_id,sku\n1,1,p\n2,2,p', '--map productId=sku'],
    ['time,sku,return_status\n2026-04-10,p,Cancelled', '--status-name Cancelled=sold'],
    ['2026-04-10 10:00,MUG,2,10,paid', '--columns occurredAt,FIELD,FIELD,FIELD,status'],
  ])('with the flag that settles it (%#)', async (content, advice) => {
    await expect(readLines(content)).rejects.toThrow(advice);
  });

  test.each([
    ['Customer type', 'New\np,5,New\np,5,New\np,5,New\np,5,Returning'],
    ['status,Delivery status', 'paid,Label printed'],
    ['return_reason,refund_amount,deleted_at', 'N/A,0.00,1970-01-01 00:00:00'],
    ['return_status,return_reason', 'Rejected,Too small'],
    ['wholesale_price,final_price,total_paid', '2,5,9'],
  ])('but not %s', async (header, row) => {
    expect(new Set(await readLines(`sku,price,${header}\np,5,${row}`))).toEqual(new Set(['- p 1×5']));
  });

  test('but not one that changes nothing', async () => {
    const header = 'sku,price,State,Marital status,Fulfillment status,Units,Returning customer,Discount code';
    expect(await readLines(`${header}\np,5,Ohio,single,shipped,1,yes,SAVE10`)).toEqual(['- p 1×5']);
    expect(await readLines('sku,Amount,Menge\np,5,3', { type: 'view' })).toHaveLength(1);
  });

  test("an order's total is not offered as a line's", async () => {
    await expect(readLines('order_id,sku,Total\n1,a,30\n1,b,30')).rejects.toThrow(
      /not read. Pass --map orderTotal=Total if it is the order's/,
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
    ['Export Date,Sale Date', '2026-05-01,2026-04-10', ["--map 'occurredAt=Sale Date'"]],
    ['List Price,Item Price', '20,10', ["--map 'unitPrice=Item Price'"]],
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
