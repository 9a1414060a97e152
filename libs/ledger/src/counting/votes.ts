import {
  type Counter,
  countVote,
  groupBy,
  type Named,
  NOBODY,
  type Rules,
  shopperOf,
  standingVotes,
  type Vote,
} from '@bestboard/ranking';
import { sql } from 'kysely';
import { given, listText } from '../database/bulk.ts';
import type { Write } from '../log/write.ts';
import { ACCOUNT_COLUMNS, type AccountId, accountKey, distinctAccounts } from './accounts.ts';

export interface StoredVote extends Vote {
  voteId: number;
  standing: boolean;
}

const accountOf = (vote: Vote): AccountId => ({ productId: vote.productId, holder: shopperOf(vote) });

export const VOTE_FIELDS = sql`
  vote_id as "voteId", case when liked then 'like' else 'unlike' end as type, product_id as "productId", sku,
  user_key as user, session_key as session, occurred_at_ms as "occurredAtMs", cell, import_id as "importId", behind, standing`;

/** The stored votes of these votes' known shoppers on their products: all of them, or only the standing one. */
async function selectRivals(
  { statements }: Write,
  votes: readonly Vote[],
  onlyStanding: boolean,
): Promise<StoredVote[]> {
  const accounts = distinctAccounts(votes.map(accountOf).filter(({ holder }) => holder !== NOBODY));
  if (accounts.length === 0) return [];
  return statements.ask(sql<StoredVote>`
    select found.* from ${given(accounts, ACCOUNT_COLUMNS)}, lateral (
      select ${VOTE_FIELDS} from votes where product_id = given.product_id and holder = given.holder
      ${onlyStanding ? sql`and standing order by occurred_at_ms desc limit 1` : sql`offset 0`}
    ) as found
  `);
}

function findStanding<Kind extends Vote>(votes: readonly Kind[], rules: Rules): Set<Kind> {
  const byAccount = groupBy(votes, (vote) => accountKey(accountOf(vote)));
  return new Set([...byAccount.values()].flatMap((rivals) => standingVotes(rivals, rules)));
}

/** Counts the difference between stored votes and what they are now. Gives the way to store that. */
function restate(stored: readonly StoredVote[], now: readonly StoredVote[], counter: Counter) {
  const changes = stored.flatMap((before, index) => {
    const after = now[index] as StoredVote;
    if (before.standing === after.standing && before.productId === after.productId) return [];
    if (before.standing) countVote(before, -1, counter);
    if (after.standing) countVote(after, 1, counter);
    return { ...accountOf(before), before, after };
  });
  return ({ statements }: Write) => {
    if (changes.length === 0) return;
    statements.send(sql`
      update votes set standing = given.standing, product_id = given.new_product_id
      from ${given(changes, {
        ...ACCOUNT_COLUMNS,
        occurred_at_ms: ['bigint', ({ before }) => before.occurredAtMs],
        vote_id: ['bigint', ({ before }) => before.voteId],
        new_product_id: ['id', ({ after }) => after.productId],
        standing: ['boolean', ({ after }) => after.standing],
      })}
      where (votes.product_id, votes.holder, votes.occurred_at_ms, votes.vote_id)
        = (given.product_id, given.holder, given.occurred_at_ms, given.vote_id)
    `);
  };
}

/** Counts new likes and unlikes. Gives the way to store them. */
export async function castVotes(
  write: Write,
  votes: readonly Vote[],
  rules: Rules,
  counter: Counter,
  isNew: (shopper: number) => boolean,
): Promise<() => void> {
  const stored = await selectRivals(
    write,
    votes.filter((vote) => !isNew(shopperOf(vote))),
    true,
  );
  const standing = findStanding([...stored, ...votes], rules);
  const saveStored = restate(
    stored,
    stored.map((vote) => ({ ...vote, standing: standing.has(vote) })),
    counter,
  );
  for (const vote of votes) if (standing.has(vote)) countVote(vote, 1, counter);
  return () => {
    saveStored(write);
    if (votes.length === 0) return;
    write.statements.send(sql`
      insert into votes (product_id, holder, sku, user_key, session_key, occurred_at_ms, cell, import_id, liked, standing,
        behind, received_at_ms)
      select product_id, holder, sku, user_key, session_key, occurred_at_ms, cell, import_id, liked, standing,
        behind::integer[], ${write.ledger.clock()}
      from ${given(votes, {
        product_id: ['id', (vote) => vote.productId],
        holder: ['bigint', shopperOf],
        sku: ['id', (vote) => vote.sku],
        user_key: ['bigint', (vote) => vote.user],
        session_key: ['bigint', (vote) => vote.session],
        occurred_at_ms: ['bigint', (vote) => vote.occurredAtMs],
        cell: ['integer', (vote) => vote.cell],
        import_id: ['integer', (vote) => vote.importId],
        liked: ['boolean', (vote) => vote.type === 'like'],
        standing: ['boolean', (vote) => standing.has(vote)],
        behind: ['text', (vote) => listText(vote.behind)],
      })}
    `);
  };
}

/** Counts stored votes again, with their rivals. Gives the way to store the result. */
export async function recountVotes(
  write: Write,
  votes: readonly StoredVote[],
  productOf: (named: Named) => string,
  rules: Rules,
  counter: Counter,
): Promise<() => Promise<void>> {
  const moved = <Kind extends Vote>(vote: Kind): Kind => ({ ...vote, productId: productOf(vote) });
  // A known shopper's vote may have been outranked since it was read. One with no shopper changes only here.
  const stored = [
    ...votes.filter((vote) => shopperOf(vote) === NOBODY),
    ...(await selectRivals(write, [...votes, ...votes.map(moved)], false)),
  ];
  const now = stored.map(moved);
  const standing = findStanding(now, rules);
  const save = restate(
    stored,
    now.map((vote) => ({ ...vote, standing: standing.has(vote) })),
    counter,
  );
  return async () => save(write);
}
