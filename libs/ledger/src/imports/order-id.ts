import { eventIdentity, type OrderEvent } from '@bestboard/ranking';
import { eventKey } from '../counting/key-set.ts';
import { ownOrderId } from '../counting/sales.ts';

/** The id under which an order is stored, so that a cancel can name even one that came with none. */
export function storedOrderId(order: OrderEvent): string {
  return order.orderId ?? ownOrderId(eventKey(eventIdentity(order)));
}
