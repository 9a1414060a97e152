import { ApiError } from '@bestboard/api';
import { InputError } from '@bestboard/ranking';
import { MAX_BODY_BYTES, parseEventBody } from '../http/event-body.ts';
import type { Delivery } from '../intake.ts';
import type { Decompressor } from './decompress.ts';
import type { RecordBatch } from './record-batch.ts';
import { type KafkaRecord, recordsOf } from './records.ts';

export interface KafkaDelivery extends Delivery {
  offset: number;
  /** Its place in a record that holds several events. */
  index: number | undefined;
}

/** As much of a partition as goes to PostgreSQL at once. */
export interface Chunk {
  deliveries: KafkaDelivery[];
  /** May be committed once the deliveries are durable. */
  lastOffset: number;
}

const EVENTS_PER_CHUNK = 5000;

function eventsIn({ value }: KafkaRecord): unknown[] {
  if (value === null) return [];
  if (value instanceof InputError) return [value];
  if (value.length > MAX_BODY_BYTES)
    return [new InputError(`the record is larger than the limit of ${MAX_BODY_BYTES} bytes`)];
  try {
    return parseEventBody(value, 'the record');
  } catch (error) {
    if (!(error instanceof InputError || error instanceof ApiError)) throw error;
    return [new InputError(error.message)];
  }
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
      const { offset, value, sentAtMs, typeName } = record;
      if (offset < fromOffset && !(value instanceof InputError)) continue;
      const raws = eventsIn(record);
      for (const [index, raw] of raws.entries()) {
        deliveries.push({ raw, sentAtMs, typeName, offset, index: raws.length > 1 ? index : undefined });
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
