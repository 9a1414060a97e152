import type { BestPlaces, Explanation, Ranks } from '@bestboard/api';
import { Link } from 'wouter';
import { useReply } from '../api/hooks.ts';
import { periodsOf, useBoard } from '../board/use-board.ts';
import { useShop } from '../shell/shop.ts';
import { Section, Table } from '../ui/layout.tsx';
import { Loaded } from '../ui/states.tsx';
import { categoryWords, facetWord, number } from '../ui/words.ts';

const REFRESH_MS = 15_000;

function Rank({ productId, ranking, period }: { productId: string; ranking: string; period: string }) {
  const { board, productLink } = useBoard();
  const facets = { ranking, period, date: undefined };
  const query = { ...board, ...facets, productId };
  const { data, error, isOutdated } = useReply<Ranks>('/ranks', { query, everyMs: REFRESH_MS });
  if (error) return <span title={error.message}>?</span>;
  if (!data || isOutdated) return '…';
  const rank = data.list[0]?.rank;
  return rank ? <Link href={productLink(productId, facets)}>{number(rank)}</Link> : '–';
}

function CategoryPlaces({ productId }: { productId: string }) {
  const { board, productLink } = useBoard();
  const reply = useReply<BestPlaces>(`/products/${encodeURIComponent(productId)}/places`, {
    query: { ...board, category: undefined },
    everyMs: REFRESH_MS,
  });
  return (
    <Loaded reply={reply} placeholder={null}>
      {({ places }) => (
        <p className="toolbar footnote">
          {places.map(({ category, rank }) => (
            <Link key={category} className="button small" href={productLink(productId, { category })}>
              No. {rank} {category === 'ALL' ? 'overall' : `in ${categoryWords(category)}`}
            </Link>
          ))}
        </p>
      )}
    </Loaded>
  );
}

export function RankTable({ explanation: { productId, product, hidden } }: { explanation: Explanation }) {
  const shop = useShop();
  if (hidden || product?.soldOut) {
    return (
      <Section title="Ranks now">
        <p className="muted">
          It is off the BEST page while it is {hidden ? 'hidden' : 'sold out'}, and keeps its score.
        </p>
      </Section>
    );
  }
  return (
    <Section title="Ranks now">
      <Table columns={['Ranking', ...shop.periods.map(facetWord)]}>
        {shop.rankings.map((ranking) => (
          <tr key={ranking}>
            <th scope="row">{facetWord(ranking)}</th>
            {shop.periods.map((period) => (
              <td key={period}>
                {periodsOf(shop, ranking).includes(period) && (
                  <Rank productId={productId} ranking={ranking} period={period} />
                )}
              </td>
            ))}
          </tr>
        ))}
      </Table>
      <CategoryPlaces productId={productId} />
    </Section>
  );
}
