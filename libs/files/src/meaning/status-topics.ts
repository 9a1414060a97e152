import { isLikely } from '../columns/advice.ts';
import { isNumber, isTime, isZero, most } from '../columns/cell-tests.ts';
import { foldColumn } from '../columns/column-names.ts';
import { EVENT_FIELDS } from '../columns/event-fields.ts';
import { isMarked, isNo, isYes } from '../values/cells.ts';
import { claimStatusLookup, namesClaim } from './claim-statuses.ts';
import { usualType } from './event-types.ts';
import { CLAIM_STATUS_FIELDS, mayBeNoSale, STATUS_FIELDS, usualOrderStatus } from './order-statuses.ts';
import type { Topic } from './suspects.ts';

const { status, returned, quantity } = EVENT_FIELDS;
const claimOf = claimStatusLookup('');

const isNoSale = (cell: unknown) => (usualOrderStatus(cell) ?? 'sold') !== 'sold';
const isSomeNumber = (cell: unknown) => isNumber(cell) && !isZero(cell);
const areFlags = most((cell) => isYes(cell) || isNo(cell));
/** Of other numbers, only those as large as seconds since 1970 pass for times. */
const isSureTime = (cell: unknown) => isTime(cell) && (!isNumber(cell) || Number(cell) >= 1e9);

const TOPICS: Topic[] = [
  {
    what: 'the status of a refund or a return',
    fields: { refundStatus: '', returnStatus: '' },
    offersOne: true,
    looksLike: namesClaim,
    matters: (cell) => (claimOf(cell) ?? 'granted') === 'granted',
  },
  {
    what: 'the reason for a cancel or a return',
    fields: { cancelMark: 'if a row that has one is no sale' },
    needlessWith: [...CLAIM_STATUS_FIELDS, 'returned', 'returnedQuantity'],
    looksLike: (name) => isLikely(returned, name) && /reason|grund|motif|motivo|사유/.test(name),
    matters: (cell) => isMarked(cell) && claimOf(cell) !== 'open',
  },
  {
    what: "the rows' type",
    fields: { type: '' },
    looksLike: (name, cells, columns) =>
      !columns.has('type') && /type$|kind|구분|유형/.test(name) && most(usualType)(cells),
    matters: (cell) => usualType(cell) !== 'order',
  },
  {
    what: 'a status',
    fields: { status: '', lineStatus: '', paymentStatus: '' },
    offersOne: true,
    looksLike: (name, cells) =>
      isLikely(status, name) || name === 'state' || cells.some(isNoSale) || most(usualOrderStatus)(cells),
    // `State` is mostly an address's, and beside a status that is read, others tell of shipping and the like.
    matters: (cell, { hasStatus }, column) =>
      mayBeNoSale(cell) || (!hasStatus && !usualOrderStatus(cell) && isLikely(status, foldColumn(column))),
  },
  {
    what: 'the units that came back',
    fields: { returnedQuantity: '' },
    needlessWith: ['returnedQuantity'],
    looksLike: (name) => isLikely(returned, name) && quantity.likely?.test(name) === true,
    matters: isSomeNumber,
  },
  {
    what: 'money that was given back',
    fields: { refundAmount: "if it comes off the line's" },
    needlessWith: ['refundAmount', 'returnedQuantity'],
    looksLike: (name, cells) =>
      isLikely(returned, name) &&
      !/tax|ship|fee|배송/.test(name) &&
      (/amount|amt|total|value|sum|금액|액$/.test(name) ||
        (/^refund(?:ed|s)?$/.test(name) && !areFlags(cells) && most(isNumber)(cells))),
    matters: isSomeNumber,
  },
  {
    what: 'a mark of cancels or returns',
    fields: { returned: '', cancelledAt: '', cancelMark: '' },
    offersOne: true,
    looksLike: (name) => isLikely(returned, name) || /^(?:is)?(?:deleted|test|fraud)$/.test(name),
    matters: (cell) => isYes(cell) || isSureTime(cell),
  },
  {
    what: 'a mark of orders that went through',
    fields: { paid: 'if the others are no sales' },
    looksLike: (name, cells) =>
      /^(?:is)?(?:paid|valid|success(?:ful)?)$|^결제여부$/.test(name) && areFlags(cells),
    matters: (cell, { hasStatus }) => !hasStatus && isNo(cell),
  },
];

/** Unread columns that may say that a row is no sale. A known export has left them on purpose, if it has a status. */
export const STATUS_TOPICS = TOPICS.map((topic) => ({ ...topic, needlessInExportWith: STATUS_FIELDS }));
