import type { BoardEntry, BoardPage } from '@bestboard/api';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { type Query, request } from '../api/request.ts';
import { useBoard } from '../board/use-board.ts';
import { useShop } from '../shell/shop.ts';
import { Failure, Notice } from '../ui/states.tsx';
import { number } from '../ui/words.ts';

const MAX_ROWS = 100_000;
const ROWS_PER_REQUEST = 1000;
const DOWNLOAD_START_MS = 60_000;

async function readBoard(path: string, query: Query, onProgress: (rows: number) => void) {
  // By id, as a product on a live board can fall from one page to a later one.
  const entries = new Map<string, BoardEntry>();
  let cursor: string | undefined;
  let stale = false;
  do {
    const page = await request<BoardPage>(path, { query: { ...query, size: ROWS_PER_REQUEST, cursor } });
    for (const entry of page.list) if (!entries.has(entry.productId)) entries.set(entry.productId, entry);
    cursor = page.pagination.next ?? undefined;
    stale ||= page.stale;
    onProgress(entries.size);
  } while (cursor && entries.size < MAX_ROWS);
  const isCut = cursor !== undefined || entries.size > MAX_ROWS;
  return { entries: [...entries.values()].slice(0, MAX_ROWS), isCut, stale };
}

function save(fileName: string, csv: string): void {
  const href = URL.createObjectURL(new Blob([csv], { type: 'text/csv;charset=utf-8' }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS);
}

/** Saves the whole of the board in the address. The admin path adds scores and signals. */
export function ExportButton({
  path,
  choice,
}: {
  path: string;
  choice?: { algorithm?: string; payload?: string };
}) {
  const { currency, dateIn } = useShop();
  const { board } = useBoard();
  const [rowsRead, setRowsRead] = useState(0);
  const { mutate, isPending, error, data } = useMutation({
    async mutationFn() {
      setRowsRead(0);
      const { boardCsv } = await import('./board-csv.ts');
      const { entries, ...caveats } = await readBoard(path, { ...board, ...choice }, setRowsRead);
      const words = [
        'best',
        ...Object.values({ ...board, date: board.date ?? dateIn(0) }),
        choice?.algorithm,
      ];
      const name = words.filter((word) => word && word !== 'ALL').join('-');
      save(`${name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')}.csv`, boardCsv(entries, currency));
      return caveats;
    },
  });
  return (
    <div className="export">
      <button
        type="button"
        className="button"
        aria-disabled={isPending}
        onClick={() => isPending || mutate()}
      >
        {isPending ? `Exporting… ${number(rowsRead)}` : 'Export CSV'}
      </button>
      <Failure error={error} />
      {data?.isCut && <Notice>The file holds the first {number(MAX_ROWS)} places.</Notice>}
      {data?.stale && <Notice>The file may lack the latest activity.</Notice>}
    </div>
  );
}
