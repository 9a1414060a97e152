import type { ShopEvent } from '@bestboard/ranking';
import { type DemoProduct, findProduct, PRODUCTS } from './catalogue.ts';
import { eventsOfLook } from './look.ts';
import { pickWeighted, seeded } from './random.ts';
import { AUDIENCES, type Audience } from './shoppers.ts';

/** A guest who comes for the BEST page. */
export interface Visitor {
  sessionId: string;
  audience: Audience;
}

/** How far down the page a visitor scrolls. */
export const PRODUCTS_SEEN = 8;

const OPENED_SHARE_AT_TOP = 0.5;
const ATTENTION_KEPT_PER_PLACE = 0.88;
/** Whatever makes a product much viewed works on these visitors too. */
const EYE_CATCHING_FACTOR = 1.8;
/** A dearer product that they open often ends the visit. */
const BUDGET_WON = 120_000;
const PUT_OFF_SHARE = 0.45;
/** An advert brings most of them, which keeps its product the most viewed however many come. */
const ADVERTISED = PRODUCTS.find(({ behaviour }) => behaviour === 'much-viewed') as DemoProduct;
const FROM_ADVERT_SHARE = 0.6;

export function inventVisitor(sessionId: string): Visitor {
  const sizes = AUDIENCES.map(({ size }) => size);
  return { sessionId, audience: pickWeighted(seeded(`visitor ${sessionId}`), AUDIENCES, sizes) };
}

/** What a visitor does with a list. They never learn which algorithm made it: only its products matter. */
export function respondToList(
  { sessionId, audience }: Visitor,
  productIds: readonly string[],
  atMs: number,
): ShopEvent[] {
  const random = seeded(`visit ${sessionId}`);
  const opened = new Set(random() < FROM_ADVERT_SHARE ? [ADVERTISED] : []);
  for (const [place, product] of productIds.slice(0, PRODUCTS_SEEN).map(findProduct).entries()) {
    const appeal = product?.behaviour === 'much-viewed' ? EYE_CATCHING_FACTOR : 1;
    if (!product || random() >= OPENED_SHARE_AT_TOP * ATTENTION_KEPT_PER_PLACE ** place * appeal) continue;
    opened.add(product);
    if (product.listing.price > BUDGET_WON && random() < PUT_OFF_SHARE) break;
  }
  const guest = { sessionId };
  return [...opened].flatMap((product, turn) =>
    eventsOfLook(random, {
      id: `${sessionId}-${turn}`,
      atMs,
      product,
      audience,
      viewer: guest,
      customer: guest,
    }),
  );
}
