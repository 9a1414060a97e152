import type { Explanation } from '@bestboard/api';
import { useEffect } from 'react';
import { useChange, useReply } from '../api/hooks.ts';
import { describeBoard } from '../board/describe-board.ts';
import { BoardToolbar } from '../board/pickers.tsx';
import { useBoard } from '../board/use-board.ts';
import { useShop } from '../shell/shop.ts';
import { Figure } from '../ui/layout.tsx';
import { nameOf, Picture, ShopText, webAddress } from '../ui/product.tsx';
import { Failure, Loaded } from '../ui/states.tsx';
import { categoryWords, facetWord, number } from '../ui/words.ts';
import { HistoryChart } from './history-chart.tsx';
import { PinForm, PinList } from './pins.tsx';
import { RankTable } from './rank-table.tsx';
import { ScoreTable } from './score-table.tsx';

const pathOf = (productId: string) => `/admin/products/${encodeURIComponent(productId)}`;

function StateButtons({ explanation: { productId, product, hidden } }: { explanation: Explanation }) {
  const { mutate, error } = useChange();
  const set = (body: object) => mutate({ method: 'PATCH', path: pathOf(productId), body });
  const address = webAddress(product?.url);
  return (
    <>
      <div className="toolbar">
        <button type="button" className="button" onClick={() => set({ hidden: !hidden })}>
          {hidden ? 'Show again' : 'Hide'}
        </button>
        <button type="button" className="button" onClick={() => set({ soldOut: !product?.soldOut })}>
          {product?.soldOut ? 'Mark in stock' : 'Mark sold out'}
        </button>
        {address && (
          <a className="button" href={address} target="_blank" rel="noreferrer">
            Open in the shop
          </a>
        )}
      </div>
      <Failure error={error} />
    </>
  );
}

function Identity({ explanation }: { explanation: Explanation }) {
  const shop = useShop();
  const { board } = useBoard();
  const { productId, product, rank, score, variant, hidden, pinned } = explanation;
  const facts = [
    typeof product?.price === 'number' && shop.money(product.price),
    ...(product ? product.categories.map(categoryWords) : ['Not in the catalogue']),
    productId,
  ];
  const tags = [hidden && 'Hidden', product?.soldOut && 'Sold out', pinned && 'Pinned'];
  return (
    <div className="identity">
      <Picture listing={explanation} />
      <div className="identity-text">
        <p className="brand">
          <ShopText>{product?.brand ?? ''}</ShopText>
        </p>
        <h1>
          <ShopText>{nameOf(explanation)}</ShopText>
        </h1>
        <p className="muted">
          <ShopText>{facts.filter(Boolean).join(' · ')}</ShopText>
          {tags.map(
            (tag) =>
              tag && (
                <span key={tag} className="tag">
                  {tag}
                </span>
              ),
          )}
        </p>
      </div>
      <div className="identity-standing">
        <dl className="figures">
          <Figure title={`${facetWord(board.ranking)} rank`}>{rank ? number(rank) : 'Not listed'}</Figure>
          <Figure title={`Score by ${variant}`}>{number(score)}</Figure>
        </dl>
        <p className="muted">{describeBoard(shop, board)}</p>
        <StateButtons explanation={explanation} />
      </div>
    </div>
  );
}

export function ProductView({ productId }: { productId: string }) {
  const { board } = useBoard();
  const reply = useReply<Explanation>(`${pathOf(productId)}/explain`, { query: board, everyMs: 5000 });
  useEffect(() => {
    scrollTo(0, 0);
  }, []);
  return (
    <div className="product">
      <BoardToolbar />
      <Loaded reply={reply}>
        {(explanation) => (
          <>
            <Identity explanation={explanation} />
            <HistoryChart explanation={explanation} />
            <div className="halves">
              <ScoreTable explanation={explanation} />
              <RankTable explanation={explanation} />
              {explanation.product && <PinForm productId={productId} />}
              <PinList productId={productId} />
            </div>
          </>
        )}
      </Loaded>
    </div>
  );
}
