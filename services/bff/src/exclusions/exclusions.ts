import { ApiError, type ExclusionPreview, type ExclusionReply, type ExclusionRequest } from '@bestboard/api';
import {
  createExclusion,
  finishRecount,
  type Ledger,
  liftExclusion,
  listExclusions,
  previewExclusion,
  readJournalStartMs,
  type StoredExclusion,
  type UnknownIds,
} from '@bestboard/ledger';
import { quote } from '@bestboard/ranking';
import { inTurn } from '@bestboard/runtime';
import { describeExclusion, takenOf, warningsOn, warningsOnLifting } from './describe.ts';
import { readExclusion } from './request.ts';

const PRODUCTS_PREVIEWED = 20;

/** How long to work on a recount before answering. A ranker does whatever is then left. */
export interface Patience {
  signal?: AbortSignal;
  onProgress?(share: number): void;
}

/** What the admin API and the command line do with exclusions. `by` is the name of the API's key. */
export function createExclusionService(ledger: Ledger) {
  const find = async (id: number) => (await listExclusions(ledger, id)).at(0);
  const readRequest = async (request: ExclusionRequest) => ({
    ...(await inTurn(() => readExclusion(request, ledger.calendar))),
    journalFromMs: await readJournalStartMs(ledger.db),
  });
  /** A lifted exclusion is deleted once it has given everything back. */
  const seeThrough = async (
    stored: StoredExclusion,
    { signal, onProgress }: Patience,
    unknown?: UnknownIds,
  ): Promise<ExclusionReply> => {
    await finishRecount(ledger, stored.recountId, signal, onProgress);
    const now = await find(stored.id);
    return now
      ? describeExclusion(now, unknown)
      : { ...describeExclusion(stored), state: 'lifted', progress: 1 };
  };

  return {
    list: async () => ({ list: (await listExclusions(ledger)).map((each) => describeExclusion(each)) }),

    async preview(request: ExclusionRequest, signal?: AbortSignal): Promise<ExclusionPreview> {
      const exclusion = await readRequest(request);
      const { tally, unknown } = await previewExclusion(ledger, exclusion, signal);
      const products = tally
        .sumsByProduct()
        .map(([productId, sums]) => ({ productId, taken: takenOf(sums) }))
        .filter(({ taken }) => Object.values(taken).some(Boolean))
        .sort((a, b) => b.taken.events - a.taken.events || b.taken.orders - a.taken.orders)
        .slice(0, PRODUCTS_PREVIEWED);
      return {
        dryRun: true,
        taken: takenOf(tally.sums()),
        products,
        warnings: warningsOn(exclusion, tally.sums(), unknown),
      };
    },

    async create(request: ExclusionRequest, patience: Patience, by?: string): Promise<ExclusionReply> {
      const exclusion = await readRequest(request);
      const { stored, unknown } = await createExclusion(ledger, exclusion, by);
      return seeThrough(stored, patience, unknown);
    },

    async lift(id: string, patience: Patience, by?: string): Promise<ExclusionReply> {
      const stored = /^\d{1,9}$/.test(id) && (await liftExclusion(ledger, Number(id), by));
      if (!stored) throw new ApiError('NOT_FOUND', `there is no exclusion ${quote(id)}`);
      const warnings = warningsOnLifting(stored.terms, await readJournalStartMs(ledger.db));
      return { ...(await seeThrough(stored, patience)), warnings };
    },
  };
}
