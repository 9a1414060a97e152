import type { AdminBoardPage, AdminEntry } from '@bestboard/api';
import { motion } from 'motion/react';
import { Link } from 'wouter';
import { useReply } from '../api/hooks.ts';
import { useBoard } from '../board/use-board.ts';
import { ExportButton } from '../export/export-button.tsx';
import { Movement, nameOf, Picture, ShopText } from '../ui/product.tsx';
import { ShareBar, SIGNAL_WORDS, SignalName, signalsIn } from '../ui/signals.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { compact, number, percent } from '../ui/words.ts';
import { findDrowning, sharesOfAll } from './weights.ts';

type Choice = { algorithm: string } | { payload: string };

const PLACES_SHOWN = 20;
/** More are read than shown, to tell how far a product has climbed from the baseline. */
const PLACES_READ = 100;

export function useScoredBoard(choice: Choice) {
  const query = { ...useBoard().board, ...choice, size: PLACES_READ };
  return useReply<AdminBoardPage>('/admin/rankings', { query, everyMs: 10_000 });
}

interface ColumnProps {
  choice: Choice;
  /** The board that moves are measured from. The first column has none. */
  baseline: AdminBoardPage | undefined;
  pointedAt: string | undefined;
  onPoint: (productId: string | undefined) => void;
}

function Summary({ page, baseline }: { page: AdminBoardPage; baseline: AdminBoardPage | undefined }) {
  const shares = sharesOfAll(page.list);
  const drowning = findDrowning(page);
  const baselineIds = baseline?.list.slice(0, PLACES_SHOWN).map(({ productId }) => productId);
  const moved = page.list.filter(({ productId }, at) => baselineIds?.[at] !== productId);
  const entered = moved.filter(({ productId }) => !baselineIds?.includes(productId));
  return (
    <div className="summary">
      <p className="legend">
        {signalsIn(page.algorithm.weights).map((signal) => (
          <span key={signal}>
            <SignalName signal={signal} /> <b>{percent(shares[signal] ?? 0)}</b>
          </span>
        ))}
      </p>
      <p className="muted">
        {baseline
          ? `${moved.length - entered.length} moved and ${entered.length} entered the top ${PLACES_SHOWN}.`
          : 'Moves are measured from this list.'}
      </p>
      {drowning && (
        <Notice>
          <b>{SIGNAL_WORDS[drowning.signal]} drowns the other signals.</b> A weight near {drowning.evenWeight}{' '}
          would give them a say.
        </Notice>
      )}
    </div>
  );
}

function Row({ entry, baseline, pointedAt, onPoint }: Omit<ColumnProps, 'choice'> & { entry: AdminEntry }) {
  const { productLink } = useBoard();
  const { productId, rank, score, shares, pinned } = entry;
  const from = baseline?.list.find((each) => each.productId === productId)?.rank ?? null;
  return (
    <motion.li
      layout="position"
      layoutDependency={rank}
      className={pointedAt === productId ? 'pointed' : undefined}
    >
      <Link
        className="row"
        href={productLink(productId)}
        onPointerEnter={() => onPoint(productId)}
        onPointerLeave={() => onPoint(undefined)}
        onFocus={() => onPoint(productId)}
        onBlur={() => onPoint(undefined)}
      >
        <span className="rank">{rank}</span>
        <Picture listing={entry} />
        <span className="row-text">
          <span className="name">
            <ShopText>{nameOf(entry)}</ShopText>
          </span>
          <ShareBar shares={shares} />
        </span>
        <span className="row-figures">
          <span title={number(score)}>{compact(score)}</span>
          {pinned ? (
            <span className="movement">Pinned</span>
          ) : (
            baseline && <Movement rank={rank} from={from} />
          )}
        </span>
      </Link>
    </motion.li>
  );
}

export function Column({ choice, ...comparison }: ColumnProps) {
  return (
    <Loaded reply={useScoredBoard(choice)}>
      {(page) => {
        const list = page.list.slice(0, PLACES_SHOWN);
        if (list.length === 0) return <Empty title="Nothing is ranked here yet">Try a longer period.</Empty>;
        return (
          <>
            <Summary page={{ ...page, list }} baseline={comparison.baseline} />
            <ol className="rows">
              {list.map((entry) => (
                <Row key={entry.productId} entry={entry} {...comparison} />
              ))}
            </ol>
            <ExportButton path="/admin/rankings" choice={choice} />
          </>
        );
      }}
    </Loaded>
  );
}
