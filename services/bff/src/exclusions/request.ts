import type { ExclusionRequest } from '@bestboard/api';
import type { NewExclusion } from '@bestboard/ledger';
import { type Calendar, InputError, readId, readInstant } from '@bestboard/ranking';

const DATE_ALONE = /^\s*\d{4}-?\d\d-?\d\d\s*$/;
const LATEST_MS = Date.UTC(9999, 0);

const readIds = (field: string, ids: (string | number)[] | undefined) =>
  ids && [...new Set(ids.map((id, index) => readId(`${field}.${index}`, id)))];

function readTime(field: 'from' | 'to', given: string | number | undefined, calendar: Calendar) {
  if (given === undefined) return undefined;
  const ms = readInstant(field, given, calendar);
  if (ms >= LATEST_MS) throw new InputError(`${field} must be before the year 9999`);
  return field === 'to' && DATE_ALONE.test(String(given)) ? calendar.bucketAt('day', ms).toMs - 1 : ms;
}

export function readExclusion(request: ExclusionRequest, calendar: Calendar): NewExclusion {
  const { anonymous, types, note } = request;
  const shoppers = readIds('shoppers', request.shoppers);
  const productIds = readIds('productIds', request.productIds);
  if (!shoppers && !anonymous && !productIds)
    throw new InputError('an exclusion needs shoppers, anonymous or productIds, or it would take everything');
  if (shoppers && anonymous)
    throw new InputError('no event is both anonymous and by one of the shoppers; make an exclusion for each');
  const [fromMs, toMs] = [readTime('from', request.from, calendar), readTime('to', request.to, calendar)];
  if (fromMs !== undefined && toMs !== undefined && toMs < fromMs) throw new InputError('to is before from');
  return { shoppers, anonymous, productIds, types: types && [...new Set(types)], fromMs, toMs, note };
}
