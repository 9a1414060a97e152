import { type Ledger, noteRefunds, type Refund, settleRefunds } from '@bestboard/ledger';
import type { EventReader, SaleEvent } from '@bestboard/ranking';
import { ReadEvent, STORED } from '../../intake.ts';
import type { CancelDetails } from './refunds.ts';

/** One delivery's orders and refunds, which are judged together with those of earlier ones. */
export class Sales {
  readonly #ledger: Ledger;
  readonly #readEvent: EventReader;
  readonly #refunds = new Map<unknown, Refund>();
  readonly #orderIds = new Set<string>();

  constructor(ledger: Ledger, readEvent: EventReader) {
    this.#ledger = ledger;
    this.#readEvent = readEvent;
  }

  add(sale: { items: unknown } & Pick<CancelDetails, 'money'>): ReadEvent {
    const event = this.#readEvent(sale, { nowMs: this.#ledger.clock(), route: 'segment' }) as SaleEvent;
    const read = new ReadEvent(event);
    // Beside lines that have prices, one with none is an extra such as gift wrap.
    if (event.type === 'order')
      event.priceIsOptional = event.items.some((item) => item.unitPrice !== undefined);
    if (event.orderId !== undefined) this.#orderIds.add(event.orderId);
    if (sale.money) this.#refunds.set(read, { ...sale.money, cancel: event as Refund['cancel'] });
    return read;
  }

  /** Has `take` store the delivery, and then takes off the goods that its refunds, or earlier ones, stand for. */
  async store<Receipt>(raws: unknown[], take: (raws: unknown[]) => Promise<Receipt>): Promise<Receipt> {
    const refusals = await noteRefunds(this.#ledger, [...this.#refunds.values()]);
    const receipt = await take(
      raws.map((raw) => {
        const refund = this.#refunds.get(raw);
        return refund?.amount === undefined ? raw : (refusals.get(refund) ?? STORED);
      }),
    );
    await settleRefunds(this.#ledger, [...this.#orderIds]);
    return receipt;
  }
}
