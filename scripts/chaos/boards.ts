import {
  AGES,
  CATEGORIES,
  firstDifference,
  GENDERS,
  MODEL_RANKINGS,
  PERIODS,
  type Query,
  type ShopModel,
} from '@bestboard/testkit';
import pLimit from 'p-limit';
import type { Client } from './client.ts';
import { Violation } from './patience.ts';

/** More places than the run has products, so one page is a whole board. */
export const WHOLE_PAGE = 1000;
export const FRONT_PAGE: Query = { ranking: 'POPULARITY', period: 'DAILY', gender: 'ALL', age: 'ALL' };
const SLOT_MS = 300_000;
export const DAY_MS = 86_400_000;
export const CLOSED_MONTH_DAYS_AGO = 40;
const READS_AT_ONCE = 3;

export const slotDaysAgo = (days: number) => Math.floor((Date.now() - days * DAY_MS) / SLOT_MS);

/** Every algorithm in every period, for everyone. */
export const MAIN_BOARDS: Query[] = Object.entries(MODEL_RANKINGS).flatMap(
  ([ranking, { algorithms, trend }]) =>
    Object.keys(algorithms).flatMap((algorithm) =>
      PERIODS.slice(0, trend ? 3 : 4).map((period) => ({ ...FRONT_PAGE, ranking, algorithm, period })),
    ),
);

/** The months that the run's events fall in, for each signal: together they hold every event. */
export function monthBoards(model: ShopModel): Query[] {
  const months = [0, 20, CLOSED_MONTH_DAYS_AGO, 60, 70].map(
    (days) => model.clock.namesOf(slotDaysAgo(days)).MONTHLY,
  );
  return [...new Set(months)].flatMap((month) =>
    ['POPULARITY', 'SALES'].map(
      (ranking): Query => ({
        ...FRONT_PAGE,
        ranking,
        period: 'MONTHLY',
        date: `${month}-01`,
        includeSoldOut: true,
      }),
    ),
  );
}

/** The main boards again for each audience, and for each category. */
export function narrowerBoards(): Query[] {
  const audiences = ['ALL', ...GENDERS]
    .flatMap((gender) => ['ALL', ...AGES].map((age) => ({ gender, age })))
    .slice(1);
  return [...audiences, ...CATEGORIES.map((path) => ({ category: [path] }))].flatMap((facets) =>
    MAIN_BOARDS.map((board) => ({ ...board, ...facets })),
  );
}

/** Throws unless each board is the model's. No event may be on its way. */
export async function checkBoards(
  client: Client,
  model: ShopModel,
  boards: [Query, size: number][],
): Promise<void> {
  const slotNow = () => slotDaysAgo(0);
  let known = { slot: slotNow(), view: model.viewAt(Date.now()) };
  const check = async (query: Query, size: number): Promise<void> => {
    const slot = slotNow();
    const { list } = await client.readExact(query, size);
    // The windows moved during the read, so it may be of either.
    if (slot !== slotNow()) return check(query, size);
    if (known.slot !== slot) known = { slot, view: model.viewAt(slot * SLOT_MS) };
    const difference = firstDifference(list, known.view.list(query).slice(0, size));
    if (difference) throw new Violation(`${JSON.stringify(query)} ${difference}`);
  };
  await pLimit(READS_AT_ONCE).map(boards, ([query, size]) => check(query, size));
}
