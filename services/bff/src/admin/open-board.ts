import { type AdminListQuery, parseJson } from '@bestboard/api';
import type { Choice, Flags } from '@bestboard/flags';
import { readHead } from '@bestboard/ledger';
import { algorithmSchema, InputError, type Shopper, unknownChoice, validate } from '@bestboard/ranking';
import { Lookup, type Sources } from '../boards/lookup.ts';
import { type BoardQuery, readPageQuery } from '../query/board-query.ts';
import { flagFacetsOf } from '../query/shopper.ts';

function chooseAlgorithm(
  flags: Flags,
  query: BoardQuery,
  input: AdminListQuery,
  shopper: Shopper,
): Omit<Choice, 'key'> {
  const { algorithm: name, payload } = input;
  if (name !== undefined && payload !== undefined)
    throw new InputError('give either algorithm or payload, not both');
  if (payload !== undefined)
    return { variant: 'payload', algorithm: validate(algorithmSchema, parseJson(payload, 'payload')) };
  if (name === undefined) return flags.choose(query.rankingName, shopper, flagFacetsOf(query));
  const { algorithms } = query.ranking;
  const running = flags.describe(query.rankingName).experiment?.variants ?? [];
  const choices = new Map([
    ...running.map((variant) => [variant.name, variant.algorithm] as const),
    ...Object.entries(algorithms),
  ]);
  const algorithm = choices.get(name);
  if (!algorithm) throw unknownChoice(`algorithm for ${query.rankingName}`, name, [...choices.keys()]);
  return { variant: name, algorithm };
}

/** The board that an admin query names. It holds every event up to `seq`: all that were accepted before the request. */
export async function openBoard(
  sources: Sources,
  flags: Flags,
  input: AdminListQuery,
  shopper: Shopper,
  patienceMs: number | undefined,
) {
  const { ledger, catalogue } = sources;
  const { seq, catalogueSeq } = await readHead(ledger.db);
  await catalogue.sync(catalogueSeq);
  const query = await readPageQuery(ledger, catalogue, input);
  const { variant, algorithm } = chooseAlgorithm(flags, query, input, shopper);
  return {
    query,
    variant,
    seq,
    lookup: new Lookup(sources, query, algorithm, { exactAtSeq: seq, patienceMs }),
  };
}
