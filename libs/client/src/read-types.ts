// Written out, so that a shop's compiler needs nothing else. contract.ts holds them to the server's schemas.

/** A number is the same id as its digits. */
export type Id = string | number;
export type Period = 'HOURLY' | 'DAILY' | 'WEEKLY' | 'MONTHLY';
export type Gender = 'ALL' | 'F' | 'M';
export type Age = 'ALL' | 'TEENS' | 'TWENTIES' | 'THIRTIES' | 'FORTIES' | 'FIFTIES';

/** Names a board. */
export interface Facets {
  /** A ranking type from the config file, such as POPULARITY or SALES. */
  ranking?: string | undefined;
  period?: Period | undefined;
  /** A calendar period in place of the rolling one: 2026-04-10, 2026-04-10T15, today or yesterday. */
  date?: string | undefined;
  gender?: Gender | undefined;
  age?: Age | undefined;
  /** A path such as women/bags, or up to 10 for their union. */
  category?: string | readonly string[] | undefined;
  includeSoldOut?: boolean | undefined;
}

export interface ListQuery extends Facets {
  page?: number | undefined;
  size?: number | undefined;
  /** The last reply's `pagination.next`, in place of `page`. */
  cursor?: string | undefined;
  /** Complete a thin board from wider audiences, then longer periods. */
  fill?: boolean | undefined;
}

/** Who is looking. Use the ids that their events carry, so that experiments can follow them. */
export interface ReadOptions {
  userId?: Id | undefined;
  sessionId?: Id | undefined;
  signal?: AbortSignal | undefined;
}

export interface ProductDetails {
  name: string | null;
  brand: string | null;
  price: number | null;
  imageUrl?: string | undefined;
  url?: string | undefined;
  categories: string[];
  soldOut: boolean;
}

export interface Served {
  /** The algorithm, or the flag variant, that ranked this. */
  variant: string;
  /** True when recent events may be missing. */
  stale: boolean;
}

export interface BoardEntry {
  rank: number;
  productId: string;
  previousRank: number | null;
  pinned?: true;
  filled?: true;
  /** Null for a product that the catalogue lacks. */
  product: ProductDetails | null;
}

export interface BoardPage extends Served {
  list: BoardEntry[];
  pagination: { page: number; size: number; hasNext: boolean; next: string | null };
  updatedAt: string;
}

export interface ProductRank extends Served {
  productId: string;
  /** With no key, null unless it has a rank. */
  product: ProductDetails | null;
  rank: number | null;
}

export interface Ranks extends Served {
  list: { productId: string; rank: number | null }[];
}

export interface BestPlaces extends Served {
  productId: string;
  places: { category: string; rank: number }[];
}

export interface CategoryNode {
  id: string;
  path: string;
  productCount: number;
  children: CategoryNode[];
}

export interface FacetList {
  rankings: string[];
  periods: Period[];
  periodsByRanking: Record<string, Period[]>;
  genders: Gender[];
  ages: Age[];
  categories: CategoryNode[];
  currency: string;
  timeZone: string;
}
