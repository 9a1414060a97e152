import { DAY_MS, MINUTE_MS } from '@bestboard/ranking';
import { range } from 'd3-array';

/** What a ring can know of the shop that it hides in. */
export interface Scene {
  random(): number;
  productId: string;
  /** The time and the product of a real event, drawn at random. */
  drawReal(): { atMs: number; productId: string };
  fromMs: number;
  toMs: number;
}

/** One thing that an account does. */
export interface Act {
  type: 'view' | 'like' | 'order' | 'cancel';
  productId: string;
  atMs: number;
  /** Which of the account's orders. */
  order?: number;
}

interface Style {
  /** Gives the way to make one account's acts. `size` is the ring's. */
  plan(scene: Scene, size: number): () => Act[];
  /** By default the ring has `size` accounts, and is looked for on the default board. */
  accounts?: number;
  algorithm?: string;
}

const BURST_MS = 5 * MINUTE_MS;
const STEP_MS = 5000;

/** While the shop is busy, since real events are drawn. */
function inBurst({ random, drawReal, toMs }: Scene): () => number {
  const startMs = Math.min(drawReal().atMs, toMs - BURST_MS);
  return () => startMs + random() * BURST_MS;
}
const evenly =
  ({ random, fromMs, toMs }: Scene) =>
  () =>
    fromMs + random() * (toMs - fromMs);
const atShopsPace =
  ({ drawReal }: Scene) =>
  () =>
    drawReal().atMs;

type Cover = (scene: Scene, atMs: number) => Act[];

/** Two to five views of what others view, in the minutes before. */
const browsing: Cover = ({ random, drawReal }, atMs) =>
  range(2 + Math.floor(random() * 4)).map(() => ({
    type: 'view',
    productId: drawReal().productId,
    atMs: atMs - random() * 3 * MINUTE_MS,
  }));
const aged: Cover = (scene, atMs) => [
  ...browsing(scene, atMs - (3 + 17 * scene.random()) * DAY_MS),
  ...browsing(scene, atMs),
];

function script(
  timing: (scene: Scene) => () => number,
  types: Act['type'][],
  cover: Cover = () => [],
): Style {
  return {
    plan(scene) {
      const drawTime = timing(scene);
      return () => {
        const atMs = drawTime();
        const acts = types.map((type, step) => ({
          type,
          productId: scene.productId,
          atMs: atMs + step * STEP_MS,
        }));
        return [...cover(scene, atMs), ...acts];
      };
    },
  };
}

/** The ring's size is its number of orders. They do nothing for `people`, so it is looked for under `count`. */
function heavy(accounts: number): Style {
  const plan: Style['plan'] = (scene, size) => () =>
    range(Math.round(size / accounts)).map((order) => ({
      type: 'order',
      productId: scene.productId,
      atMs: scene.drawReal().atMs,
      order,
    }));
  return { plan, accounts, algorithm: 'count' };
}

export const STYLES: Record<string, Style> = {
  'Fresh accounts view, in a burst': script(inBurst, ['view']),
  'They view, spread evenly': script(evenly, ['view']),
  "They view, at the shop's own pace": script(atShopsPace, ['view']),
  'They only like': script(atShopsPace, ['like']),
  'They view and buy': script(atShopsPace, ['view', 'order']),
  'They browse, order and cancel': script(atShopsPace, ['view', 'order', 'cancel'], browsing),
  'They browse and view, in a burst': script(inBurst, ['view'], browsing),
  'Aged accounts browse and like': script(atShopsPace, ['view', 'like'], aged),
  'Aged accounts browse and view': script(atShopsPace, ['view'], aged),
  'One account orders that often': heavy(1),
  'Five accounts share the orders': heavy(5),
};
