import { getOrAdd } from '@bestboard/ranking';
import type { Facets, TestEvent } from '../../load/workload.ts';

export type Segment = Omit<Facets, 'period'>;

export const boardKey = ({ period, gender, age, category }: Facets, algorithm: string) =>
  `best:${algorithm}:${period}:${gender}:${age}:${category}`;

/** Each product's category, kept in memory so that no event costs a query for it. */
export const categories = new Map<string, string>();

const segments = new Map<string, Segment>();
const segmentLists = new Map<string, Segment[]>();
const withAll = (value: string | undefined) => (value ? ['ALL', value] : ['ALL']);

/** The 2 to 8 segments that an event is in. The same segment is always the same object. */
export function segmentsOf(event: TestEvent): Segment[] {
  const ownCategory = categories.get(event.productId);
  return getOrAdd(segmentLists, `${event.gender}:${event.age}:${ownCategory}`, () =>
    withAll(ownCategory).flatMap((category) =>
      withAll(event.gender).flatMap((gender) =>
        withAll(event.age).map((age) =>
          getOrAdd(segments, `${gender}:${age}:${category}`, () => ({ gender, age, category })),
        ),
      ),
    ),
  );
}
