import type { Identity, Ledger } from '@bestboard/ledger';
import {
  InputError,
  isObject,
  orInputError,
  readGender,
  readIdOrNone,
  readInstant,
  validate,
} from '@bestboard/ranking';
import { z } from 'zod';
import { optional, optionalId } from './fields.ts';

const OLDEST_AGE_YEARS = 130;

const callSchema = z.object({
  userId: optionalId,
  anonymousId: optionalId,
  previousId: optionalId,
  timestamp: optional(z.string()),
});

/** Boards take an age to be the year less the birth year, so a stated age gives the truer band. */
function birthYearOf({ age, birthday }: Record<string, unknown>, year: number): number | undefined {
  const stated = typeof age === 'number' || typeof age === 'string' ? Math.floor(Number(age)) : 0;
  const sinceBirth = typeof birthday === 'string' ? year - Number(/^\d{4}|\d{4}$/.exec(birthday)?.[0]) : 0;
  const years = [stated, sinceBirth].find((each) => each > 0 && each <= OLDEST_AGE_YEARS);
  return years && year - years;
}

/** Reads an `identify` or `alias` call. Undefined if it says nothing that boards use. */
export function readIdentity(
  call: Record<string, unknown>,
  { calendar, clock }: Ledger,
): Identity | undefined {
  const ids = validate(callSchema, call);
  const userId = readIdOrNone('userId', ids.userId);
  const sessionId = readIdOrNone('anonymousId', ids.previousId ?? ids.anonymousId);
  const sentAtMs = orInputError(() => readInstant('timestamp', ids.timestamp ?? '', calendar));
  const atMs = sentAtMs instanceof InputError ? clock() : Math.min(sentAtMs, clock());
  const sources = [isObject(call.context) && call.context.traits, call.traits];
  const traits = Object.assign({}, ...sources.filter(isObject));
  const gender =
    optional(z.unknown()).parse(traits.gender) === undefined ? undefined : readGender(traits.gender);
  const birthYear = birthYearOf(traits, new Date(calendar.toWall(atMs)).getUTCFullYear());
  const hasUse = gender || birthYear ? (userId ?? sessionId) : userId && sessionId;
  return hasUse ? { userId, sessionId, atMs, gender, birthYear } : undefined;
}
