import { randomUUID } from 'node:crypto';
import { InputError, inChunks, Rules, sumOf } from '@bestboard/ranking';
import { sql } from 'kysely';
import type { AuditedChange } from '../audit/changes.ts';
import { audit, COMMAND_LINE } from '../audit/trail.ts';
import { pack } from '../database/packed.ts';
import type { Ledger } from '../ledger.ts';
import { rehearse, type Write, write } from '../log/write.ts';
import { queueRecount } from '../recount/queue.ts';
import { rehearseRecount } from '../recount/recount.ts';
import type { TallySums } from '../recount/tally.ts';
import { asEither, findKeys } from '../shoppers/ids.ts';
import { StandIns } from '../shoppers/stand-ins.ts';
import { forgetErasedOf } from './erased.ts';
import { announceRules, type ExclusionTerms, readRules, toExclusion } from './rules.ts';

/** Every process that takes events holds the standing ones in memory. */
const MAX_STANDING_EXCLUSIONS = 1000;
const MAX_EXCLUDED_SHOPPERS = 1_000_000;
const IDS_PER_WRITE = 5000;

export interface NewExclusion extends Omit<ExclusionTerms, 'shopperCount'> {
  /** User or session ids. */
  shoppers?: readonly string[] | undefined;
}

export interface StoredExclusion {
  id: number;
  createdAtMs: number;
  liftedAtMs: number | null;
  terms: ExclusionTerms;
  /** What it changed when it was made. */
  taken: TallySums;
  laterEvents: number;
  /** The recount that it is waiting for, if any. */
  recountId: number | null;
  progress: number | null;
}

/** The newest first. A lifted one is listed until it has given everything back. */
export async function listExclusions({ db }: Pick<Ledger, 'db'>, id?: number): Promise<StoredExclusion[]> {
  const { rows } = await sql<StoredExclusion>`
    select exclusion_id as id, created_at_ms as "createdAtMs", lifted_at_ms as "liftedAtMs", terms, taken,
      later_events as "laterEvents", recount_id as "recountId", progress
    from exclusions left join recounts using (exclusion_id)
    where ${id === undefined ? sql`true` : sql`exclusion_id = ${id}`}
    order by exclusion_id desc
  `.execute(db);
  return rows;
}

async function refuseIfTooMany({ trx }: Write, shopperCount: number): Promise<void> {
  const standing = (await listExclusions({ db: trx })).filter(({ liftedAtMs }) => liftedAtMs === null);
  if (standing.length >= MAX_STANDING_EXCLUSIONS)
    throw new InputError(
      `${MAX_STANDING_EXCLUSIONS} exclusions stand already, which is the limit; lift one first`,
    );
  if (shopperCount + sumOf(standing, ({ terms }) => terms.shopperCount ?? 0) > MAX_EXCLUDED_SHOPPERS)
    throw new InputError(
      `the standing exclusions may name up to ${MAX_EXCLUDED_SHOPPERS} shoppers between them`,
    );
}

/** An id that has not been seen gets its keys now, so that its first event is excluded too. */
async function keysFor(current: Write, ids: readonly string[]): Promise<number[]> {
  const shoppers = ids.flatMap((id) => [{ userId: id }, { sessionId: id }]);
  const standIns = await StandIns.load(current, shoppers);
  const actors = shoppers.map((shopper) => standIns.actorOf(shopper, undefined, true));
  standIns.save();
  return actors.map(({ user, session }) => user || session);
}

/** The ids of an exclusion that no event has named. */
export type UnknownIds = Record<'shoppers' | 'products', string[]>;

async function lookUp(current: Write, { shoppers = [], productIds = [] }: NewExclusion) {
  const found = await findKeys(current, shoppers.flatMap(asEither), (await readRules(current)).hasErased);
  const isSeen = (id: string) => asEither(id).some((each) => found.get(each)?.first_seen_ms);
  const unknown: UnknownIds = {
    shoppers: shoppers.filter((id) => !isSeen(id)),
    products: productIds.filter((id) => !current.products.known.numbers.has(id)),
  };
  return { keys: [...found.values()].map((row) => row.key), unknown };
}

const readStored = async ({ trx }: Write, id: number) => (await listExclusions({ db: trx }, id)).at(0);

function creationOf(exclusionId: number, exclusion: NewExclusion): AuditedChange {
  const { shoppers = [], productIds = [], anonymous = false, types, fromMs, toMs } = exclusion;
  const [from, to] = [fromMs, toMs].map((ms) => (ms === undefined ? undefined : new Date(ms).toISOString()));
  const counts = { shopperCount: shoppers.length, productCount: productIds.length };
  return { action: 'exclusion.create', details: { exclusionId, ...counts, anonymous, types, from, to } };
}

/** Later events are excluded at once. Those that are stored follow, by a recount. */
export async function createExclusion(
  ledger: Ledger,
  { shoppers, ...terms }: NewExclusion,
  by = COMMAND_LINE,
) {
  const { unknown } = await rehearse(ledger, async (current) => {
    await refuseIfTooMany(current, shoppers?.length ?? 0);
    return lookUp(current, { shoppers, ...terms });
  });
  // In parts, so that a long list does not hold up ingest.
  const keys: number[][] = [];
  for (const ids of inChunks(shoppers ?? [], IDS_PER_WRITE))
    keys.push(await write(ledger, (current) => keysFor(current, ids)));

  const stored = await write(ledger, async (current) => {
    await refuseIfTooMany(current, shoppers?.length ?? 0);
    const { exclusion_id: id } = await current.trx
      .insertInto('exclusions')
      .values({
        created_at_ms: ledger.clock(),
        terms: { ...terms, shopperCount: shoppers?.length },
        shopper_keys: shoppers ? pack(keys.flat()) : null,
        keys_token: randomUUID(),
        has_erased: shoppers !== undefined && (await readRules(current)).hasErased,
      })
      .returning('exclusion_id')
      .executeTakeFirstOrThrow();
    announceRules(current);
    await queueRecount(current, { exclusionId: id });
    await audit(current, by, creationOf(id, { shoppers, ...terms }));
    return readStored(current, id);
  });
  return { stored: stored as StoredExclusion, unknown };
}

/** Has all that an exclusion took given back. Gives the exclusion, if there is one with this id. */
export function liftExclusion(
  ledger: Ledger,
  id: number,
  by = COMMAND_LINE,
): Promise<StoredExclusion | undefined> {
  return write(ledger, async (current) => {
    const { trx } = current;
    if ((await readStored(current, id))?.liftedAtMs === null) {
      await trx
        .updateTable('exclusions')
        .set({ lifted_at_ms: ledger.clock() })
        .where('exclusion_id', '=', id)
        .execute();
      announceRules(current);
      await forgetErasedOf(current, id);
      // If it is still being applied, that ends here. The new recount covers the same facts.
      await trx.deleteFrom('recounts').where('exclusion_id', '=', id).execute();
      await queueRecount(current, { exclusionId: id });
      await audit(current, by, { action: 'exclusion.lift', details: { exclusionId: id } });
    }
    return readStored(current, id);
  });
}

/** What an exclusion would change. It takes no lock and stores nothing. */
export async function previewExclusion(
  ledger: Ledger,
  { shoppers, ...terms }: NewExclusion,
  signal?: AbortSignal,
) {
  const { rules, keys, unknown } = await rehearse(ledger, async (current) => ({
    ...(await readRules(current)),
    ...(await lookUp(current, { shoppers, ...terms })),
  }));
  const exclusion = toExclusion(0, terms, shoppers && keys);
  const withIt = new Rules([...rules.exclusions, exclusion], rules.undoneImports);
  return { tally: await rehearseRecount(ledger, exclusion, withIt, signal), unknown };
}
