import { toSearch } from '../api/request.ts';
import { useAddress } from '../shell/address.ts';
import { type Shop, useShop } from '../shell/shop.ts';

const FACET_NAMES = ['ranking', 'period', 'gender', 'age', 'category', 'date'] as const;

/** A board, by the names and values that the API's query has too. */
export type Board = Record<Exclude<(typeof FACET_NAMES)[number], 'date'>, string> & { date?: string };

export const facetsIn = (parameters: Partial<Record<string, string>>): Partial<Board> =>
  Object.fromEntries(FACET_NAMES.map((name) => [name, parameters[name] || undefined]));

export const periodsOf = (shop: Shop, ranking: string): readonly string[] =>
  shop.periodsByRanking[ranking] ?? shop.periods;

/** Takes apart any date that the API reads. Both parts are empty for a rolling board. */
export function partsOfDate(shop: Shop, date = ''): { day: string; hour: string } {
  const daysAgo = ['today', 'yesterday'].indexOf(date.toLowerCase());
  if (daysAgo >= 0) return { day: shop.dateIn(-daysAgo), hour: '' };
  const [, year, month, day, hour = ''] = /^(\d{4})-?(\d\d)-?(\d\d)(?:[T ]?(\d\d))?$/.exec(date) ?? [];
  return { day: year ? `${year}-${month}-${day}` : '', hour };
}

/** Bends the period to what the ranking has, and the date to what the period needs. */
function reconcile(shop: Shop, board: Board): Board {
  const period = periodsOf(shop, board.ranking).includes(board.period) ? board.period : 'DAILY';
  const { day, hour } = partsOfDate(shop, board.date);
  const date = day && period === 'HOURLY' ? `${day}T${hour || shop.clock(Date.now()).slice(0, 2)}` : day;
  return { ...board, period, date: date || undefined };
}

/** The board that the address names. Defaults are left out of the address, to keep links short. */
export function useBoard() {
  const shop = useShop();
  const [parameters, changeAddress] = useAddress();
  const defaults: Board = {
    ranking: shop.rankings[0] ?? '',
    period: 'DAILY',
    gender: 'ALL',
    age: 'ALL',
    category: 'ALL',
  };
  const given = facetsIn(parameters);
  const board: Board = {
    ranking: given.ranking?.toUpperCase() ?? defaults.ranking,
    period: given.period?.toUpperCase() ?? defaults.period,
    gender: given.gender?.toUpperCase() ?? defaults.gender,
    age: given.age?.toUpperCase() ?? defaults.age,
    category: given.category ?? defaults.category,
    date: given.date,
  };
  const addressOf = (changes: Partial<Board>) => {
    const next = reconcile(shop, { ...board, ...changes });
    return Object.fromEntries(
      FACET_NAMES.map((name) => [name, next[name] === defaults[name] ? undefined : next[name]]),
    );
  };
  return {
    board,
    change(changes: Partial<Board>) {
      // Algorithms and experiments belong to one ranking.
      const ofRanking = changes.ranking && {
        compare: undefined,
        algorithm: undefined,
        experiment: undefined,
      };
      changeAddress({ ...addressOf(changes), page: undefined, ...ofRanking });
    },
    productLink: (productId: string, changes: Partial<Board> = {}) =>
      `/console/products${toSearch({ ...addressOf(changes), id: productId })}`,
  };
}
