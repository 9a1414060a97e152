import {
  ApiError,
  keyNameOf,
  type PinList,
  type PinRequest,
  pinRequestSchema,
  readJson,
  success,
} from '@bestboard/api';
import { createPin, listPinChanges, listPins, removePin } from '@bestboard/ledger';
import {
  InputError,
  isListed,
  type PinTerms,
  quote,
  readId,
  readInstant,
  validate,
} from '@bestboard/ranking';
import { Hono } from 'hono';
import type { Sources } from '../boards/lookup.ts';
import { readKnownCategory, readRanking } from '../query/board-query.ts';

const CHANGES_LISTED = 1000;
const LATEST_END_MS = Date.UTC(9999, 0);

async function readPin({ ledger, catalogue }: Sources, request: PinRequest): Promise<PinTerms> {
  const { productId: givenId, category: givenCategory, startsAt, endsAt, ...terms } = request;
  const productId = readId('productId', givenId);
  if (terms.ranking !== undefined) readRanking(ledger, terms.ranking);
  const startsMs =
    startsAt === undefined ? ledger.clock() : readInstant('startsAt', startsAt, ledger.calendar);
  const endsMs = readInstant('endsAt', endsAt, ledger.calendar);
  if (endsMs <= Math.max(startsMs, ledger.clock()) || endsMs > LATEST_END_MS) {
    throw new InputError('endsAt must be after startsAt, in the future, and before the year 9999');
  }

  await catalogue.sync();
  if (catalogue.detailsJsonOf(productId) === 'null')
    throw new InputError(`the catalogue has no product ${quote(productId)} to pin`);
  const path = givenCategory === undefined ? undefined : await readKnownCategory(catalogue, givenCategory);
  if (
    path &&
    !isListed(
      { ...catalogue.listingOf(productId), hidden: false },
      { categories: [path], includeSoldOut: true },
    )
  ) {
    throw new InputError(`product ${quote(productId)} is not in category ${quote(path)}`);
  }
  const times = { startsAt: new Date(startsMs).toISOString(), endsAt: new Date(endsMs).toISOString() };
  return { productId, ...terms, ...(givenCategory !== undefined && { category: path ?? 'ALL' }), ...times };
}

export function pinRoutes(sources: Sources): Hono {
  const { ledger } = sources;
  return new Hono()
    .get('/', async () => {
      const pins = (await listPins(ledger.db)).filter((pin) => Date.parse(pin.endsAt) > ledger.clock());
      const changes = await listPinChanges(ledger, CHANGES_LISTED);
      return success({
        pins,
        changes: changes.map(({ changedAtMs, ...change }) => ({
          at: new Date(changedAtMs).toISOString(),
          ...change,
        })),
      } satisfies PinList);
    })
    .post('/', async (c) => {
      const terms = await readPin(sources, validate(pinRequestSchema, await readJson(c.req)));
      return success(await createPin(ledger, terms, keyNameOf(c)));
    })
    .delete('/:id', async (c) => {
      const id = c.req.param('id');
      const pin = /^\d{1,9}$/.test(id) && (await removePin(ledger, Number(id), keyNameOf(c)));
      if (!pin) throw new ApiError('NOT_FOUND', `there is no pin ${quote(id)}`);
      return success(pin);
    });
}
