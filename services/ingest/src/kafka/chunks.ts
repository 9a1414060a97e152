import { InputError } from '@bestboard/ranking';
import { MAX_BODY_BYTES } from '../http/event-body.ts';
import type { Delivery } from '../intake.ts';
import type { Decompressor } from './decompress.ts';
import type { RecordBatch } from './record-batch.ts';
import { type KafkaRecord, recordsOf } from './records.ts';
import { valuesIn } from './values/decode.ts';

/** Stands for a record with no value, which deletes what its key names. */
export const TOMBSTONE = Symbol('tombstone');

export interface KafkaDelivery extends Delivery {
  offset: number;
  /** Its place in a record that holds several events. */
  index: number | undefined;
  record: KafkaRecord;
}

/** As much of a partition as goes to PostgreSQL at once. */
export interface Chunk {
  deliveries: KafkaDelivery[];
  /** May be committed once the deliveries are durable. */
  lastOffset: number;
}

const EVENTS_PER_CHUNK = 5000;

function rawsIn({ value, headers }: KafkaRecord): unknown[] {
  if (value === null) return [TOMBSTONE];
  return value instanceof InputError ? [value] : valuesIn(value, headers?.valueSchema);
}

/** The events from `fromOffset` on. The last chunk's offset is past any markers and aborted records. */
export function* chunksOf(
  batches: readonly RecordBatch[],
  fromOffset: number,
  decompress: Decompressor,
): Generator<Chunk> {
  let deliveries: KafkaDelivery[] = [];
  let byteCount = 0;
  for (const batch of batches) {
    for (const record of recordsOf(batch, decompress)) {
      const { offset, value, headers } = record;
      if (offset < fromOffset && !(value instanceof InputError)) continue;
      const raws = rawsIn(record);
      const isAlone = raws.length === 1;
      const sentAtMs = (headers?.time && Date.parse(headers.time)) || record.sentAtMs;
      // Under one id, a record's events would pass for repeats of each other.
      const eventId = isAlone ? headers?.eventId : undefined;
      const typeName = headers?.typeName;
      for (const [index, raw] of raws.entries()) {
        deliveries.push({
          raw,
          sentAtMs,
          typeName,
          eventId,
          offset,
          index: isAlone ? undefined : index,
          record,
        });
      }
      if (Buffer.isBuffer(value)) byteCount += value.length;
      if (deliveries.length >= EVENTS_PER_CHUNK || byteCount >= MAX_BODY_BYTES) {
        yield { deliveries, lastOffset: offset };
        deliveries = [];
        byteCount = 0;
      }
    }
  }
  yield { deliveries, lastOffset: batches.at(-1)?.lastOffset ?? fromOffset - 1 };
}
