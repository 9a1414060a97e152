import type { BoardPage } from '@bestboard/api';
import type { ReactNode } from 'react';
import type { Reply } from '../api/hooks.ts';
import { useBoard } from '../board/use-board.ts';
import { useAddress } from '../shell/address.ts';
import { Empty, Loaded } from '../ui/states.tsx';
import { Card } from './card.tsx';

export const LIVE_MS = 1500;
/** Fills whole rows of two, three or five cards. */
const PAGE_SIZE = 30;
const PLACEHOLDER_RANKS = Array.from({ length: 10 }, (_, index) => index + 1);

export function usePageQuery() {
  const [{ page }] = useAddress();
  return { ...useBoard().board, page, size: PAGE_SIZE };
}

function Placeholder() {
  return (
    <div className="cards loading" role="status" aria-label="Loading">
      {PLACEHOLDER_RANKS.map((rank) => (
        <div key={rank} className="card">
          <span className="picture" />
          <span className="place">
            <span className="rank">{rank}</span>
          </span>
        </div>
      ))}
    </div>
  );
}

function Pager({ page, hasNext }: BoardPage['pagination']) {
  const [, changeAddress] = useAddress();
  const turnTo = (next: number) => {
    changeAddress({ page: next > 1 ? next : undefined });
    document.querySelector('main')?.focus({ preventScroll: true });
    scrollTo(0, 0);
  };
  if (page === 1 && !hasNext) return null;
  return (
    <nav className="pager" aria-label="Pages">
      <button type="button" className="button" disabled={page === 1} onClick={() => turnTo(page - 1)}>
        Previous
      </button>
      <span>Page {page}</span>
      <button type="button" className="button" disabled={!hasNext} onClick={() => turnTo(page + 1)}>
        Next
      </button>
    </nav>
  );
}

/** A page of a board. `children` go below it, beside the page buttons. */
export function CardGrid({ reply, children }: { reply: Reply<BoardPage>; children?: ReactNode }) {
  return (
    <Loaded reply={reply} placeholder={<Placeholder />}>
      {({ list, pagination }) => (
        <>
          {list.length === 0 ? (
            <Empty
              title={pagination.page > 1 ? 'The board ends before this page' : 'Nothing is ranked here yet'}
            >
              Try a longer period or a wider audience.
            </Empty>
          ) : (
            <ol className="cards" aria-label="Ranking">
              {list.map((entry) => (
                <Card key={entry.productId} entry={entry} />
              ))}
            </ol>
          )}
          <div className="board-foot">
            <Pager {...pagination} />
            {list.length > 0 && children}
          </div>
        </>
      )}
    </Loaded>
  );
}
