import type { BoardPage } from '@bestboard/api';
import { useReply } from '../api/hooks.ts';
import { describeBoard } from '../board/describe-board.ts';
import { DatePicker, useFacetChoices } from '../board/pickers.tsx';
import { useBoard } from '../board/use-board.ts';
import { ExportButton } from '../export/export-button.tsx';
import { useShop } from '../shell/shop.ts';
import { Select, Tabs } from '../ui/controls.tsx';
import { CardGrid, LIVE_MS, usePageQuery } from './card-grid.tsx';

const MAX_PILLS = 12;

/** The public page. It sends no shopper id, so it never enters an experiment. */
export function BestView() {
  const shop = useShop();
  const { board } = useBoard();
  const { ranking, period, gender, age, categoryLevels } = useFacetChoices();
  const reply = useReply<BoardPage>('/rankings', { query: usePageQuery(), everyMs: LIVE_MS });
  const isLive = !board.date && !reply.error && reply.data?.stale === false;
  return (
    <>
      <div className="best-heading">
        <h1>Best</h1>
        <p>{describeBoard(shop, board)}</p>
        {isLive && <span className="live">Live</span>}
      </div>
      <div className="tab-bar">
        <Tabs look="tabs" {...ranking} />
        <Tabs look="tabs" {...period} />
      </div>
      <div className="best-filters">
        {categoryLevels.map((level) => (
          <div key={level.label} className="category-level">
            {level.options.length > MAX_PILLS ? <Select {...level} /> : <Tabs look="pills" {...level} />}
          </div>
        ))}
        <div className="toolbar inline">
          <Select {...gender} />
          <Select {...age} />
          <DatePicker />
        </div>
      </div>
      <CardGrid reply={reply}>
        <ExportButton path="/rankings" />
      </CardGrid>
    </>
  );
}
