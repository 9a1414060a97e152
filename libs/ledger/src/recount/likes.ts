import { createMover, NOBODY } from '@bestboard/ranking';
import { sql } from 'kysely';
import { recountVotes, type StoredVote, VOTE_FIELDS } from '../counting/votes.ts';
import { concernsType, type Phase } from './phase.ts';
import { type Walked, walk } from './walk.ts';

export const recountLikes: Phase = async function* ({ db }, concern, resumeAt) {
  if (!concernsType(concern, 'like', 'unlike')) return;
  const productOf = createMover(concern.moves ?? []);
  yield* walk<StoredVote & Walked>(
    db,
    {
      table: 'votes',
      fields: sql`${VOTE_FIELDS}, import_id || behind as imports,
        array[coalesce(nullif(user_key, 0), session_key), coalesce(nullif(session_key, 0), user_key)] as actors`,
      tieBreaks: [['vote_id', (vote) => vote.voteId]],
      standsAlone: ({ holder }) => holder === NOBODY,
      count: (votes) => (write, rules, tally) => recountVotes(write, votes, productOf, rules, tally),
    },
    concern,
    resumeAt,
  );
};
