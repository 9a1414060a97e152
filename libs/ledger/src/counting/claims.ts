import { getOrAdd, inChunks, MINUTE_MS, NO_IMPORT, type Origin, type Rules } from '@bestboard/ranking';
import { allFinished } from '@bestboard/runtime';
import { sql } from 'kysely';
import { anyOf, given } from '../database/bulk.ts';
import { ROWS_PER_STATEMENT } from '../database/statements.ts';
import type { Write } from '../log/write.ts';

/** So many imports may each keep their copy of an event, to count if those before are undone. */
export const MAX_COPIES = 5;

const NOBODYS: readonly number[] = [];

/**
 * The origin of an event that these imports, or live traffic, have brought before. Live traffic cannot be undone,
 * so a repeat of that is not kept.
 */
export function originAfter(claimants: readonly number[], importId: number): Origin | 'duplicate' {
  if (claimants.length === 0) return { importId };
  const behind = [...new Set(claimants)];
  const isSpare = behind.includes(NO_IMPORT) || behind.includes(importId);
  return isSpare || (importId !== NO_IMPORT && behind.length >= MAX_COPIES)
    ? 'duplicate'
    : { importId, behind };
}

/** Who has brought each of a batch's keys so far: imports by their ids, and live traffic as `NO_IMPORT`. */
export class Claims {
  readonly #write: Write;
  readonly #table: string;
  readonly #importId: number;
  readonly #stored = new Map<string, number[]>();
  readonly #added = new Set<string>();
  #unsent: string[] = [];

  private constructor(write: Write, table: string, importId: number) {
    this.#write = write;
    this.#table = table;
    this.#importId = importId;
  }

  /** Keys are 32 hex digits. `importId` is who brings the batch. */
  static async load(
    write: Write,
    table: 'event_ids' | 'early_view_marks',
    keys: readonly string[],
    importId: number,
    { undoneImports }: Rules,
  ): Promise<Claims> {
    const claims = new Claims(write, table, importId);
    const asking = [...inChunks(keys, ROWS_PER_STATEMENT)].map((part) =>
      write.statements.ask(sql<{ key: string; claimant: number }>`
        select encode(uuid_send(key), 'hex') as key, coalesce(import_id, ${NO_IMPORT}) as claimant
        from ${sql.table(table)} where key = ${anyOf(part, 'uuid')}
      `),
    );
    const rows = (await allFinished(asking)).flat();
    for (const { key, claimant } of rows)
      if (!undoneImports.has(claimant)) getOrAdd(claims.#stored, key, () => []).push(claimant);
    return claims;
  }

  claimantsOf(key: string | undefined): readonly number[] {
    if (key === undefined) return NOBODYS;
    if (this.#added.has(key)) return [this.#importId];
    return (this.#stored.size > 0 && this.#stored.get(key)) || NOBODYS;
  }

  /** For a key that has not been added. PostgreSQL stores the first while the rest of the batch is judged. */
  add(key: string): void {
    this.#added.add(key);
    if (this.#unsent.push(key) >= ROWS_PER_STATEMENT && !this.#write.isDryRun) this.#sendAdded();
  }

  #sendAdded(): void {
    if (this.#unsent.length === 0) return;
    const { statements, ledger } = this.#write;
    const receivedMinute = Math.ceil(ledger.clock() / MINUTE_MS);
    const importId = this.#importId === NO_IMPORT ? null : this.#importId;
    statements.send(sql`
      insert into ${sql.table(this.#table)} (key, received_minute, import_id)
      select key, ${receivedMinute}::integer, ${importId}::integer from ${given(this.#unsent, { key: ['uuid', (key) => key] })}
    `);
    this.#unsent = [];
  }

  save(): void {
    this.#sendAdded();
    const isLive = this.#importId === NO_IMPORT;
    // A live key that a file has too must outlast its expiry, or one of the two would count again later.
    const shared = [...this.#stored].flatMap(([key, claimants]) =>
      (isLive ? this.#added.has(key) : claimants.includes(NO_IMPORT)) ? key : [],
    );
    if (shared.length === 0) return;
    this.#write.statements.send(sql`
      update ${sql.table(this.#table)} set import_id = ${NO_IMPORT} where key = ${anyOf(shared, 'uuid')} and import_id is null
    `);
  }
}
