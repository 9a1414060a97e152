import { describe, expect, test } from 'vitest';
import { read, readLines, reportOn } from './samples.ts';

const products = (content: string) => read(content, { kind: 'products' });

describe('Shopify', () => {
  const HEADER =
    'Name,Id,Financial Status,Subtotal,Total,Discount Amount,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Lineitem discount,Lineitem requires shipping\n';
  const at = '2026-04-10 09:00:00 +0000';

  test('discounts come off the goods, but not free shipping, and tips and gift cards are no products', async () => {
    const rows = [
      `#1,71,paid,72,72,33,${at},2,Hat,30,HAT,0,true`,
      `#1,,,,,,${at},1,Belt - Long,40,,20,true`,
      `#2,72,paid,35,35,0,${at},1,Gift Card - $30,30,,0,false`,
      `#2,,,,,,${at},1,Tip,5,,0,false`,
    ];
    expect(await readLines(HEADER + rows.join('\n'))).toEqual([
      '71 HAT 2×27',
      '71 Belt - Long 1×18',
      'ignored',
      'ignored',
    ]);
  });

  test("a row apart from its order's first is rejected, as its status is not known", async () => {
    const rows = [
      `#1,71,voided,9,9,0,${at},1,Cap,4,CAP,0,true`,
      `#2,72,paid,9,9,0,${at},1,Cap,9,CAP,0,true`,
      `#1,,,,,,${at},1,Hat,5,HAT,0,true`,
    ];
    expect(await readLines(HEADER + rows.join('\n'))).toEqual([
      '71 CAP 1×4 returned cancelsOrder',
      '72 CAP 1×9',
      expect.stringContaining('unsorted'),
    ]);
  });

  test("a spreadsheet's marks: an apostrophe is dropped, and a lost Id has a way out", async () => {
    const rows = [
      `#1,71,paid,4,4,0,${at},1,Cap,4,'007,0,true`,
      `#2,5.00123E+12,paid,4,4,0,${at},1,Cap,4,CAP,0,true`,
    ];
    expect(await readLines(HEADER + rows.join('\n'))).toEqual([
      '71 007 1×4',
      expect.stringContaining('--map orderId=Name'),
    ]);
  });

  test('products.json', async () => {
    const variants = [
      { id: 11, sku: 'S', price: '20.00', available: false },
      { id: 12, sku: '', price: '9.00', available: false },
    ];
    const tee = { id: 1, title: 'Tee', handle: 'tee', vendor: 'Larch', product_type: 'Tees', variants };
    expect(
      await products(JSON.stringify({ products: [{ ...tee, image: { src: 'https://a.example/1.png' } }] })),
    ).toEqual([
      {
        productId: '1',
        name: 'Tee',
        brand: 'Larch',
        categories: ['Tees'],
        imageUrl: 'https://a.example/1.png',
        variantIds: ['11', 'S', '12'],
        price: 9,
        soldOut: true,
      },
    ]);
  });

  test('orders are not taken for products', async () => {
    await expect(products(HEADER)).rejects.toThrow(
      'recognised as Shopify orders, which "bestboard import events" takes',
    );
  });

  test('variants are named as orders name them, and sold out only if tracked', async () => {
    const content = `Title,URL handle,Option1 value,Option2 value,SKU,Price,Inventory tracker,Inventory quantity,Continue selling when out of stock
Hat,hat,S,Red,,20,shopify,0,deny
,hat,M,Red,'007,20,shopify,-1,continue
Belt,belt,Default Title,,,25,,0,deny`;
    expect(await products(content)).toMatchObject([
      { parentId: 'hat', productId: 'Hat - S / Red', soldOut: true },
      { parentId: 'hat', productId: '007', soldOut: false },
      { parentId: 'belt', productId: 'Belt', soldOut: false },
    ]);
  });
});

describe('WooCommerce', () => {
  test('products', async () => {
    const content = `ID,Type,SKU,Name,Published,Visibility in catalog,In stock?,Stock,Sale price,Date sale price ends,Regular price,Categories,Images,Parent
1,variable,,Tee,-1,visible,backorder,0,,,,"Tops > Tees/Polos, Red\\, white",  "https://a.example/1.jpg, https://a.example/2.jpg",
2,variation,TEE-S,Tee - S,1,visible,0,,8,,10,,,id:1
3,simple,CAP,Cap,1,search,1,,8,2026-01-01,10,,,`;
    expect(await products(content)).toEqual([
      {
        productId: '1',
        name: 'Tee',
        hidden: true,
        soldOut: false,
        categories: ['Tops/Tees∕Polos', 'Red, white'],
        imageUrl: 'https://a.example/1.jpg',
      },
      { productId: 'TEE-S', parentId: '1', name: 'Tee - S', price: 8, hidden: false, soldOut: true },
      { productId: 'CAP', name: 'Cap', price: 10, hidden: true, soldOut: false },
    ]);
  });

  test('a variation with no SKU goes by its name too', async () => {
    expect(
      await products(
        'ID,Type,SKU,Name,Regular price,Parent,Brands\n2,variation,,Tee - S,9,id:1,"Larch, Elm"',
      ),
    ).toMatchObject([{ productId: '2', parentId: '1', variantIds: ['Tee - S'], brand: 'Larch' }]);
  });

  test('orders with several columns for each line, or with units refunded', async () => {
    const columns = [1, 2].flatMap((item) =>
      ['id', 'SKU', 'Quantity', 'Total'].map((name) => `Product Item ${item} ${name}`),
    );
    const content = `order_id,order_date,status,line_item_1,${columns}
5,2026-04-10,completed,,3,CAP,2,18,4,,1,8
6,2026-04-10,completed,sku:CAP|quantity:2|total:18|refunded:9|refunded_qty:-1,3,CAP,2,18,,,,`;
    expect(await readLines(content)).toEqual(['5 CAP 2×9', '5 4 1×8', '6 CAP 1×9']);
  });

  test('orders with a row for each line', async () => {
    const content = `Order Number,Order Status,Order Date,Cart Discount Amount,Order Total Amount,SKU,Item #,Item Name,Quantity (- Refund),Item Cost,Discount Amount
5,Processing,2026-04-10 09:00,2,23,CAP,1,Cap,2,9,2
6,Refunded,2026-04-10 09:00,0,5,,1,Pin,0,5,`;
    expect(await readLines(content)).toEqual(['5 CAP 2×9', '6 Pin 0×5 returned cancelsOrder']);
  });

  test('orders with a column for each line', async () => {
    const content = `order_id,order_date,status,order_discount,order_total,order_currency,customer_id,line_item_1,line_item_2
5,2026-04-10,completed,2,30,EUR,0,name:Cap: red|product_id:3|sku:CAP|quantity:2|total:18.00,name:Tee|product_id:1|sku:|quantity:1|total:8|_variation_id:2`;
    expect(await readLines(content)).toEqual(['5 CAP 2×9 EUR', '5 2 1×8 EUR']);
    expect(await read(content)).not.toMatchObject([{ userId: '0' }]);
  });
});

test('Magento order items', async () => {
  const content = `item_id,parent_item_id,increment_id,status,created_at,sku,qty_ordered,qty_refunded,price,row_total,discount_amount,grand_total
1,,100,complete,2026-04-10,TEE-S,3.0000,1.0000,10.0000,30.0000,3.0000,32
2,1,100,complete,2026-04-10,TEE-S,3.0000,1.0000,0.0000,0.0000,0.0000,32
3,,101,closed,2026-04-10,CAP,1.0000,0.0000,5.0000,5.0000,0.0000,5`;
  expect(await readLines(content)).toEqual(['100 TEE-S 2×9', 'ignored', '101 CAP 1×5 returned']);
});

test('Amazon: promotions, a cancelled line, and an order that has no price yet', async () => {
  const content = `amazon-order-id|purchase-date|order-status|sku|item-status|quantity|currency|item-price|item-promotion-discount|ship-promotion-discount
1|2026-04-10|Shipped|POT|Shipped|4|EUR|40.00|4.00|3.00
1|2026-04-10|Shipped|PAN|Cancelled|0||||
2|2026-04-10|Pending|POT|Unshipped|1||||`;
  expect(await readLines(content)).toEqual(['1 POT 4×9 EUR', '1 PAN 0×? EUR returned', '2 POT 1×?']);
});

test('GA4: parameters, several items, other events, and an unnested table', async () => {
  const event = (event_name: string, more = {}) =>
    JSON.stringify({ event_name, event_timestamp: '1775811600000000', user_pseudo_id: '1.2', ...more });
  const items = [
    {
      item_id: 'a',
      price: 900,
      quantity: '2',
      item_category: 'Wear',
      item_category2: 'Hats',
      item_category3: '(not set)',
    },
    { item_id: '(not set)', item_name: 'Pin', item_revenue: 5 },
  ];
  const event_params = [
    { key: 'currency', value: { string_value: 'JPY' } },
    { key: 'transaction_id', value: { int_value: '7' } },
  ];
  const content = [
    event('page_view'),
    event('view_item_list', { items }),
    event('purchase', { items, event_params }),
  ].join('\n');
  expect(await readLines(content)).toEqual(['ignored', 'ignored', '7 a 2×900 JPY', '7 Pin 1×5 JPY']);
  expect(await read(event('add_to_wishlist', { items }))).toMatchObject([
    { type: 'like', sessionId: '1.2', productId: 'a', category: ['Wear/Hats'] },
    { type: 'like', productId: 'Pin' },
  ]);
  expect(
    await readLines(
      'event_name,event_timestamp,user_pseudo_id,transaction_id,items.item_id,items.price\npurchase,1775811600000000,1.2,7,a,5',
    ),
  ).toEqual(['7 a 1×5']);
});

test.each([
  [
    'RSS',
    '<rss xmlns:g="g"><channel><title>Shop</title><item><link>https://a.example/p</link>',
    '</item></channel></rss>',
  ],
  ['Atom', '<feed xmlns:g="g"><entry><id>tag:1</id><link href="https://a.example/p"/>', '</entry></feed>'],
])('a Merchant feed as %s', async (_, start, end) => {
  const item = `<g:id>TEE-S</g:id><title>Tee &amp; top</title><g:item_group_id>TEE</g:item_group_id><g:price>10.00 USD</g:price>
    <g:shipping><g:price>4.00 USD</g:price></g:shipping><g:sale_price>8.00 USD</g:sale_price><g:availability>out_of_stock</g:availability>
    <g:product_type>Food, Drinks &gt; Tea</g:product_type><g:product_type>Sale</g:product_type>`;
  expect(await products(start + item + end)).toEqual([
    {
      productId: 'TEE-S',
      parentId: 'TEE',
      name: 'Tee & top',
      url: 'https://a.example/p',
      price: 8,
      currency: 'USD',
      soldOut: true,
      categories: ['Food, Drinks/Tea', 'Sale'],
    },
  ]);
});

describe('Korean platforms', () => {
  test('Cafe24', async () => {
    const orders =
      '품목별 주문번호,주문 상태,결제일시(입금확인일),상품번호,수량,판매가,품목별 결제금액,총 결제금액\n20260410-01-01,배송 완료,2026-04-10,71,2,5000,9000,12000\n20260410-01-02,취소 완료,2026-04-10,71,1,5000,5000,12000';
    expect(await readLines(orders)).toEqual(['20260410-01 71 2×4500', '20260410-01 71 1×5000 returned']);
    expect(
      await products(
        '상품코드,진열상태,판매상태,상품분류 번호,상품명,판매가,브랜드\nP000000A,Y,N,24|29,양말,5000.00,B0000000',
      ),
    ).toEqual([
      {
        productId: 'P000000A',
        name: '양말',
        price: 5000,
        categories: ['24', '29'],
        hidden: false,
        soldOut: true,
      },
    ]);
  });

  test("Cafe24's discounts, cancels and thousands", async () => {
    const rows = ['취소안함', '취소', '부분취소'].map(
      (word, order) => `${order}-01,2026-04-10,71,2,"20,000",8.000,${word}`,
    );
    expect(
      await readLines(
        `품목별 주문번호,주문일시,상품번호,수량,상품구매금액(KRW),상품별 추가할인금액,취소구분\n${rows.join('\n')}`,
      ),
    ).toEqual(['0 71 2×6000 KRW', '1 71 2×6000 KRW returned', '2 71 2×6000 KRW returned']);
  });

  test('Naver Smart Store', async () => {
    const orders = `발주 확인 안내
상품주문번호,주문번호,구매자ID,주문상태,클레임상태,결제일,상품번호,상품명,수량,상품가격,최종 상품별 할인액,최종 상품별 총 주문금액
11,1,abcd****,구매확정,,2026.04.10 09:00,71,양말,2,5000,1000,"9,000"
12,1,abcd****,배송완료,반품완료,2026.04.10 09:00,72,모자,1,8000,0,8000`;
    expect(await readLines(orders)).toEqual(['1 71 2×4500', '1 72 1×8000 returned']);
    expect(await reportOn(orders)).toMatchObject({
      format: 'Naver Smart Store orders',
      columns: { name: '상품명' },
    });
    expect(
      await products(
        '상품번호(스마트스토어),상품명,판매상태,전시상태,판매가,할인가(PC),대분류,중분류,소분류\n71,양말,품절,전시중,5000,4500,패션잡화,양말/스타킹,',
      ),
    ).toEqual([
      {
        productId: '71',
        name: '양말',
        price: 4500,
        categories: ['패션잡화/양말∕스타킹'],
        hidden: false,
        soldOut: true,
      },
    ]);
  });
});

test.each([
  ['category', 'Food, Drinks > Tea/Coffee', { categories: ['Food, Drinks/Tea∕Coffee'] }],
  ['categories', 'Wear > Hats, Gifts', { categories: ['Wear/Hats', 'Gifts'] }],
  ['categories', 'Food, Drinks|Sale', { categories: ['Food, Drinks', 'Sale'] }],
  ['stock', '-2', { soldOut: true }],
  ['stock', '12', { soldOut: false }],
  ['availability', 'https://schema.org/OutOfStock', { soldOut: true }],
  ['status', 'Draft', { hidden: true }],
  ['status', '판매중', { hidden: false, soldOut: false }],
  ['published', 'FALSE', { hidden: true }],
  ['UnitsInStock', '0', { soldOut: true }],
  ['is_discontinued', '1', { hidden: true }],
  ['deleted_at', '2026-01-01', { hidden: true }],
  ['disabled', '0', { hidden: false }],
  ['parent_sku', 'tee', { parentId: 'tee' }],
])('in any catalogue, %s "%s"', async (column, cell, fields) => {
  expect(await products(`sku\t${column}\np\t${cell}`)).toEqual([{ productId: 'p', ...fields }]);
});
