import type { Move } from '@bestboard/ranking';
import type { Write } from '../log/write.ts';

export interface Cause {
  exclusionId?: number;
  importId?: number;
  moves?: readonly Move[];
}

/** Call in the write that changes the rules or the variants. */
export async function queueRecount(write: Write, { exclusionId, importId, moves }: Cause): Promise<void> {
  const { recount_id: id } = await write.trx
    .insertInto('recounts')
    .values({ exclusion_id: exclusionId, import_id: importId, moves: moves && JSON.stringify(moves) })
    .returning('recount_id')
    .executeTakeFirstOrThrow();
  write.recountId = id;
}
