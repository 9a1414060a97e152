import { randomUUID } from 'node:crypto';
import { type EventType, type Exclusion, type Fact, groupBy, Rules } from '@bestboard/ranking';
import { sql } from 'kysely';
import { given } from '../database/bulk.ts';
import { unpack } from '../database/packed.ts';
import type { Db } from '../database/tables.ts';
import type { Write } from '../log/write.ts';

/** An exclusion as it is stored, but for its shoppers. */
export interface ExclusionTerms {
  /** How many ids it was given. */
  shopperCount?: number | undefined;
  anonymous?: boolean | undefined;
  productIds?: string[] | undefined;
  types?: EventType[] | undefined;
  fromMs?: number | undefined;
  toMs?: number | undefined;
  note?: string | undefined;
  /** Where the journal began when it was made. */
  journalFromMs?: number | undefined;
}

export function toExclusion(
  id: number,
  terms: ExclusionTerms,
  keys: Iterable<number> | undefined,
): Exclusion {
  const { anonymous, productIds, types, fromMs, toMs } = terms;
  return {
    id,
    shoppers: keys && new Set(keys),
    productIds: productIds && new Set(productIds),
    anonymous,
    types,
    fromMs,
    toMs,
  };
}

export async function selectExclusion(db: Db, id: number): Promise<Exclusion> {
  const { terms, shopper_keys: keys } = await db
    .selectFrom('exclusions')
    .select(['terms', 'shopper_keys'])
    .where('exclusion_id', '=', id)
    .executeTakeFirstOrThrow();
  return toExclusion(id, terms, keys ? unpack(keys) : undefined);
}

export interface StandingRules {
  rules: Rules;
  /** Some excluded shopper has been erased, and is known by a hash. */
  hasErased: boolean;
}

/** This process's copy of the rules. It is good for as long as the ledger's head has the same token. */
export class RulesCache {
  #known: (StandingRules & { token: string; byKeysToken: Map<string, Exclusion> }) | undefined;

  async read(db: Db, token: string): Promise<StandingRules> {
    const known = this.#known;
    if (known?.token === token) return known;
    const standing = await db
      .selectFrom('exclusions')
      .select(['exclusion_id', 'keys_token', 'has_erased'])
      .where('lifted_at_ms', 'is', null)
      .orderBy('exclusion_id')
      .execute();
    const byKeysToken = new Map<string, Exclusion>();
    for (const { exclusion_id: id, keys_token: keysToken } of standing)
      byKeysToken.set(keysToken, known?.byKeysToken.get(keysToken) ?? (await selectExclusion(db, id)));
    const undone = await db
      .selectFrom('imports')
      .select('import_id')
      .where('state', 'in', ['partly undone', 'undone'])
      .execute();
    const rules = new Rules([...byKeysToken.values()], new Set(undone.map((row) => row.import_id)));
    const made = { token, byKeysToken, rules, hasErased: standing.some((row) => row.has_erased) };
    this.#known = made;
    return made;
  }
}

export const readRules = ({ ledger, trx, head }: Write) => ledger.rules.read(trx, head.rules_token);

/** Call after changing an exclusion, or which imports are undone. */
export function announceRules({ head }: Write): void {
  head.rules_token = randomUUID();
}

/** Credits each fact that was excluded on arrival to its exclusion. */
export async function noteLaterEvents(trx: Db, facts: readonly Fact[], rules: Rules): Promise<void> {
  if (facts.length === 0) return;
  await sql`
    update exclusions set later_events = later_events + given.count
    from ${given([...groupBy(facts, (fact) => rules.exclusionOf(fact)?.id)], {
      exclusion_id: ['integer', ([id]) => id],
      count: ['integer', ([, own]) => own.length],
    })}
    where exclusions.exclusion_id = given.exclusion_id
  `.execute(trx);
}
