// What Avro, Kafka Connect and Debezium store as bytes or as a count, with its meaning in the schema.
import { DAY_MS, InputError, isObject } from '@bestboard/ranking';

export type Conversion = (value: unknown, scale: unknown) => unknown;

/** 77 digits. Printing a number takes time that grows faster than its length. */
const MAX_DECIMAL_BYTES = 32;

/** The digits are one big-endian, signed number. JSON has them in base64, unless it has a plain number. */
function readDecimal(value: unknown, scale: unknown): unknown {
  const bytes = typeof value === 'string' ? Buffer.from(value, 'base64') : value;
  if (!Buffer.isBuffer(bytes)) return value;
  if (bytes.length > MAX_DECIMAL_BYTES)
    throw new InputError(`a decimal is longer than the limit of ${MAX_DECIMAL_BYTES} bytes`);
  const digits = BigInt.asIntN(bytes.length * 8, BigInt(`0x0${bytes.toString('hex')}`));
  return Number(`${digits}e${-Number(scale ?? 0)}`);
}

/** A time with no zone is counted as if in UTC. Written without an offset, it is read in the shop's zone. */
const wallTime =
  (msPerUnit: number): Conversion =>
  (count) => {
    const date = new Date(Math.round(Number(count) * msPerUnit));
    return Number.isNaN(date.getTime()) ? count : date.toISOString().slice(0, -1);
  };

/** By Avro's `logicalType` or Connect's `name`. Times in UTC are epoch numbers, and need none. */
export const CONVERSIONS: ReadonlyMap<unknown, Conversion> = new Map<unknown, Conversion>([
  ['decimal', readDecimal],
  ['date', wallTime(DAY_MS)],
  ['local-timestamp-millis', wallTime(1)],
  ['local-timestamp-micros', wallTime(1e-3)],
  ['local-timestamp-nanos', wallTime(1e-6)],
  ['org.apache.kafka.connect.data.Decimal', readDecimal],
  ['org.apache.kafka.connect.data.Date', wallTime(DAY_MS)],
  [
    'io.debezium.data.VariableScaleDecimal',
    (pair) => (isObject(pair) ? readDecimal(pair.value, pair.scale) : pair),
  ],
  ['io.debezium.time.Date', wallTime(DAY_MS)],
  ['io.debezium.time.Timestamp', wallTime(1)],
  ['io.debezium.time.MicroTimestamp', wallTime(1e-3)],
  ['io.debezium.time.NanoTimestamp', wallTime(1e-6)],
]);
