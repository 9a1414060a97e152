import type { Kind } from './pictures/drawings.ts';

export interface Garment {
  kind: Kind;
  /** The category below `women` or `men`. */
  shelf: string;
  usualPriceWon: number;
  /** The age, in years, at which it is liked best. */
  favouriteAge: number;
  names: string[];
  koreanName: string;
  womenOnly: boolean;
  sized: boolean;
}

type Row = [shelf: string, usualPriceWon: number, favouriteAge: number, names: string, koreanName: string];

const ROWS: Record<Kind, Row> = {
  tee: ['tops/t-shirts', 29_000, 18, 'Breton Tee, Boxy Stripe Tee, Harbour Tee', '스트라이프 티셔츠'],
  shirt: ['tops/shirts', 69_000, 40, 'Oxford Shirt, Washed Linen Shirt, Poplin Shirt', '옥스퍼드 셔츠'],
  knit: ['tops/knitwear', 98_000, 46, 'Cable Knit, Merino Crewneck, Fisherman Jumper', '케이블 니트'],
  hoodie: ['tops/hoodies', 59_000, 17, 'Loopback Hoodie, Heavyweight Hoodie, Studio Hoodie', '오버핏 후드티'],
  coat: ['outerwear/coats', 320_000, 44, 'Belted Wool Coat, Cashmere Coat, City Trench', '캐시미어 코트'],
  puffer: ['outerwear/jackets', 210_000, 27, 'Down Puffer, Cloud Jacket, Quilted Jacket', '구스다운 패딩'],
  dress: ['dresses', 128_000, 31, 'Tea Dress, Flared Midi Dress, Garden Dress', '플레어 원피스'],
  skirt: ['bottoms/skirts', 64_000, 26, 'Pleated Skirt, Satin Midi Skirt, A-Line Skirt', '플리츠 스커트'],
  trousers: ['bottoms/trousers', 79_000, 35, 'Wide Trousers, Straight Chinos, Selvedge Jeans', '와이드 팬츠'],
  sneakers: [
    'shoes/sneakers',
    109_000,
    22,
    'Court Sneakers, Suede Runners, Canvas Low-Tops',
    '레트로 스니커즈',
  ],
  boots: ['shoes/boots', 189_000, 38, 'Chelsea Boots, Suede Ankle Boots, Rain Boots', '첼시 부츠'],
  tote: ['bags/totes', 49_000, 28, 'Canvas Tote, Market Tote, Weekend Shopper', '캔버스 토트백'],
  handbag: ['bags/handbags', 260_000, 42, 'Top-Handle Bag, Calfskin Satchel, Flap Bag', '레더 핸드백'],
  backpack: ['bags/backpacks', 89_000, 18, 'Daypack, Commuter Backpack, Campus Pack', '데일리 백팩'],
  cap: ['accessories/caps', 32_000, 22, 'Six-Panel Cap, Washed Ball Cap, Twill Cap', '워싱 볼캡'],
  scarf: ['accessories/scarves', 45_000, 54, 'Lambswool Scarf, Fringed Muffler, Alpaca Scarf', '울 머플러'],
};

export function garmentOf(kind: Kind): Garment {
  const [shelf, usualPriceWon, favouriteAge, names, koreanName] = ROWS[kind];
  return {
    kind,
    shelf,
    usualPriceWon,
    favouriteAge,
    names: names.split(', '),
    koreanName,
    womenOnly: ['dress', 'skirt', 'handbag'].includes(kind),
    sized: !/^(bags|accessories)/.test(shelf),
  };
}

export const KINDS = Object.keys(ROWS) as Kind[];
