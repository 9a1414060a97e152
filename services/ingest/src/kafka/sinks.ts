import type { EventReceipt } from '@bestboard/api';
import { type Bookmark, type Ledger, reportProducts } from '@bestboard/ledger';
import { InputError, isObject, orInputError } from '@bestboard/ranking';
import { IGNORED, type Intake } from '../intake.ts';
import { applyUpdates } from '../updates.ts';
import { type KafkaDelivery, TOMBSTONE } from './chunks.ts';
import { createProductReader } from './product-record.ts';
import { decode, deletedRow, Encoded, valuesIn } from './values/decode.ts';
import type { SchemaRegistry } from './values/schema-registry.ts';

export const SOURCE = 'kafka';

/** Where a topic's records go. A failure to store may be tried again with the same deliveries. */
export type Sink = (
  deliveries: KafkaDelivery[],
  bookmark: Bookmark,
) => Promise<Pick<EventReceipt, 'rejected'> & { tookAny: boolean }>;

async function decodeValues(deliveries: KafkaDelivery[], registry: SchemaRegistry): Promise<void> {
  for (const delivery of deliveries) {
    if (!(delivery.raw instanceof Encoded)) continue;
    const { value, recordName } = await decode(delivery.raw, registry);
    delivery.raw = value;
    delivery.typeName ??= recordName;
  }
}

export function eventSink(intake: Intake, registry: SchemaRegistry): Sink {
  return async (deliveries, bookmark) => {
    await decodeValues(deliveries, registry);
    for (const delivery of deliveries) {
      // Clearing out a topic or a table of events takes none of them back.
      if (delivery.raw === TOMBSTONE || deletedRow(delivery.raw)) delivery.raw = IGNORED;
    }
    const { accepted, duplicates, rejected } = await intake.take(SOURCE, deliveries, bookmark);
    return { rejected, tookAny: accepted + duplicates > 0 };
  };
}

/** Text that is not JSON is the id itself, and so are digits, which a number could round. */
async function readKey(
  { record: { key, headers } }: KafkaDelivery,
  registry: SchemaRegistry,
): Promise<unknown> {
  if (!key) return undefined;
  if (!headers?.keySchema && !/^[\0{"]/.test(key.toString('latin1', 0, 1))) return key.toString();
  const [raw] = valuesIn(key, headers?.keySchema);
  const value = raw instanceof Encoded ? (await decode(raw, registry)).value : raw;
  return (isObject(value) && value.payload) || value;
}

export function productSink(ledger: Ledger, registry: SchemaRegistry): Sink {
  const { readReport, productIdIn } = createProductReader(ledger.config.products.fieldNames);
  return async (deliveries, bookmark) => {
    await decodeValues(deliveries, registry);
    const reports = [];
    for (const delivery of deliveries) {
      const { raw, typeName } = delivery;
      const needsKey = !(raw instanceof InputError) && orInputError(() => productIdIn(raw)) === undefined;
      const key = needsKey ? await readKey(delivery, registry) : undefined;
      const fault = [raw, key].find((part) => part instanceof InputError);
      reports.push(
        fault ?? orInputError(() => readReport(raw, isObject(key) ? productIdIn(key) : key, typeName)),
      );
    }
    const { accepted, rejected } = await applyUpdates(reports, (valid) =>
      reportProducts(ledger, valid, [bookmark]),
    );
    return { rejected, tookAny: accepted > 0 };
  };
}
