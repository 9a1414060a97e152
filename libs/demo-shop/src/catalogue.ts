import type { ProductUpdate } from '@bestboard/ranking';
import { BEHAVIOURS, type Behaviour, type BehaviourName } from './behaviours.ts';
import { garmentOf } from './garments.ts';
import type { Kind } from './pictures/drawings.ts';
import { COLOURS, type Colour } from './pictures/palette.ts';
import { pick, seeded } from './random.ts';
import { type Department, tastesFor } from './shoppers.ts';

export interface DemoProduct {
  productId: string;
  /** What the shop's catalogue says of it. */
  listing: ProductUpdate & { price: number };
  behaviour: BehaviourName;
  /** Its place among the products that behave like it, from 0. */
  place: number;
  dailyViews: number;
  tastes: number[];
  kind: Kind;
  colour: Colour;
}

export const PICTURES_PATH = '/demo/pictures';

const LUXURY_BRANDS = ['Maison Orvelle', 'Atelier Haneum', 'Casa Verunno'];
const BRANDS = [
  'Northmere',
  'Oddfern',
  'Plain Tuesday',
  'Loomlark',
  'Sorrel & Wick',
  'Kinfield',
  '달무리옷장',
  '온새결',
];
const SIZES = ['S', 'M', 'L'];
const KOREAN_SHARE = 0.2;

/** Falls geometrically from the second product to the last. */
function dailyViewsAt(place: number, { dailyViews: [first, second, last], productCount }: Behaviour): number {
  return place === 0 ? first : second * (last / second) ** ((place - 1) / (productCount - 2));
}

function invent(name: BehaviourName, place: number, serial: number): DemoProduct {
  const behaviour: Behaviour = BEHAVIOURS[name];
  const productId = `p${1001 + serial}`;
  const random = seeded(productId);
  const garment = garmentOf(behaviour.kinds[place % behaviour.kinds.length] as Kind);
  // The stride shares no factor with the palette's length, and the drift keeps a kind from repeating a colour.
  const colour = COLOURS[
    (serial * 5 + Math.floor(serial / 12) * 4 + Math.floor(serial / 48)) % COLOURS.length
  ] as Colour;
  const isLeader = place === 0;
  const forBoth: Department[] = ['women', 'men'];
  const departments: Department[] = garment.womenOnly
    ? ['women']
    : isLeader
      ? forBoth
      : pick<Department[]>(random, [['women'], ['men'], ['men'], forBoth]);
  const priceWon = garment.usualPriceWon * behaviour.priceFactor * (isLeader ? 1.4 : 0.75 + random() / 2);
  return {
    productId,
    listing: {
      productId,
      name:
        random() < KOREAN_SHARE
          ? `${colour.korean} ${garment.koreanName}`
          : `${colour.name} ${pick(random, garment.names)}`,
      brand: pick(random, name === 'expensive-steady' ? LUXURY_BRANDS : BRANDS),
      price: Math.round(priceWon / 1000) * 1000,
      imageUrl: `${PICTURES_PATH}/${productId}.svg`,
      categories: departments.map((department) => `${department}/${garment.shelf}`),
      soldOut: place % 30 === 8,
      hidden: place % 70 === 33,
      ...(garment.sized && place % 9 === 0 && { variantIds: SIZES.map((size) => `${productId}-${size}`) }),
    },
    behaviour: name,
    place,
    dailyViews: dailyViewsAt(place, behaviour),
    tastes: tastesFor(departments, garment.favouriteAge + (random() - 0.5) * 12),
    kind: garment.kind,
    colour,
  };
}

export const PRODUCTS: readonly DemoProduct[] = (Object.keys(BEHAVIOURS) as BehaviourName[])
  .flatMap((name) => Array.from({ length: BEHAVIOURS[name].productCount }, (_, place) => ({ name, place })))
  .map(({ name, place }, serial) => invent(name, place, serial));

const byId = new Map(PRODUCTS.map((product) => [product.productId, product]));

export const findProduct = (productId: string): DemoProduct | undefined => byId.get(productId);
