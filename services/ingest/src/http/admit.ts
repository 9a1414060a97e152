import { tooMuchInProgress } from '@bestboard/api';
import { inTurn } from '@bestboard/runtime';
import type { Intake } from '../intake.ts';

const SMALL_BODY_BYTES = 64 * 1024;
/** Long texts and lists of ids make work too. */
const BYTES_PER_ENTRY = 200;
const OPEN_BRACE = '{'.charCodeAt(0);

/** About how many events, items or products a body holds, told without parsing it: each opens an object. */
function guessEntries(body: Buffer, atMost: number): number {
  let count = 0;
  for (let at = body.indexOf(OPEN_BRACE); at >= 0 && count < atMost; at = body.indexOf(OPEN_BRACE, at + 1))
    count++;
  return Math.max(count, Math.ceil(body.length / BYTES_PER_ENTRY));
}

/** Starts `take`, which parses and stores `body`, or refuses with none of that work done. */
export type Admit = (body: Buffer, take: () => Promise<Response>) => Promise<Response>;

export function createAdmission(intake: Pick<Intake, 'refuseIfFull'>, maxEntries: number): Admit {
  // Counted apart, so that live events still get in beside an upload.
  const entriesInProgress = { small: 0, large: 0 };
  return async (body, take) => {
    const size = body.length > SMALL_BODY_BYTES ? 'large' : 'small';
    intake.refuseIfFull();
    if (entriesInProgress[size] >= maxEntries) throw tooMuchInProgress();
    const entries = guessEntries(body, maxEntries);
    entriesInProgress[size] += entries;
    try {
      return await inTurn(take);
    } finally {
      entriesInProgress[size] -= entries;
    }
  };
}
