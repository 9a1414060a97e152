// Shopify's webhooks: https://shopify.dev/docs/api/webhooks
import { refuseTooManyBrackets } from '@bestboard/api';
import type { Ledger } from '@bestboard/ledger';
import { InputError } from '@bestboard/ranking';
import { parse } from 'lossless-json';
import { IGNORED } from '../../intake.ts';
import type { Signing } from '../signature.ts';
import { readDeletion, readOrder, readRefund } from './orders.ts';
import { deleteProduct, updateProduct } from './products.ts';

export const SHOPIFY_SIGNING: Signing = {
  header: 'X-Shopify-Hmac-Sha256',
  algorithm: 'sha256',
  encoding: 'base64',
  variable: 'BESTBOARD_SHOPIFY_SECRET',
};

const READERS = new Map<string, (ledger: Ledger, body: unknown) => unknown[] | Promise<unknown[]>>([
  ['orders/create', (ledger, body) => readOrder(ledger, body, 'yes')],
  ['orders/paid', (ledger, body) => readOrder(ledger, body, 'yes')],
  ['orders/updated', (ledger, body) => readOrder(ledger, body, 'if paid or known')],
  ['orders/cancelled', (ledger, body) => readOrder(ledger, body, 'no')],
  ['orders/delete', (_, body) => readDeletion(body)],
  ['refunds/create', readRefund],
  ['products/create', updateProduct],
  ['products/update', updateProduct],
  ['products/delete', deleteProduct],
]);

const utf8 = new TextDecoder();

/** Ids have 64 bits, which `JSON.parse` would round, so every number stays as its digits. */
function parseExactly(bytes: Uint8Array): unknown {
  const text = utf8.decode(bytes);
  refuseTooManyBrackets(text, 'the body');
  try {
    return parse(text, null, (digits) => digits);
  } catch {
    throw new InputError("the body is not valid JSON; set the webhook's format to JSON");
  }
}

/** Stores what is no event, and gives what `Intake.take` is to get for one delivery. */
export async function readShopifyDelivery(
  ledger: Ledger,
  bytes: Uint8Array,
  header: (name: string) => string | undefined,
): Promise<unknown[]> {
  const topic = header('x-shopify-topic');
  if (topic === undefined) return [new InputError('the header X-Shopify-Topic is missing')];
  const read = READERS.get(topic);
  if (!read || header('x-shopify-test') === 'true') return [IGNORED];
  try {
    const events = await read(ledger, parseExactly(bytes));
    return events.length > 0 ? events : [IGNORED];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [new InputError(`${topic}: ${error.message}`)];
  }
}
