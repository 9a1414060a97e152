// The layout is that of https://kafka.apache.org/documentation/#recordbatch.

/** Records as a producer sent them together, still compressed. */
export interface RecordBatch {
  firstOffset: number;
  lastOffset: number;
  /** Why it cannot be read, if so. */
  fault?: string;
  /** Absent if it is faulty, aborted or a transaction's marker. */
  content?: BatchContent;
}

export interface BatchContent {
  codec: number;
  recordCount: number;
  /** With `stampedByBroker`, every record's time; otherwise what their times are relative to. */
  baseTimeMs: number;
  stampedByBroker: boolean;
  bytes: Buffer;
}

export interface AbortedTransaction {
  producerId: string;
  firstOffset: string;
}

/** Where each field of the header starts. */
const AT = {
  length: 8,
  counted: 12,
  magic: 16,
  checksum: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  firstTime: 27,
  maxTime: 35,
  producerId: 43,
  recordCount: 57,
  records: 61,
};
const ATTRIBUTE = { codec: 0x07, stampedByBroker: 0x08, transactional: 0x10, control: 0x20 };
const FORMAT_VERSION = 2;

function* wholeBatches(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at + AT.magic < bytes.length; ) {
    const end = at + AT.counted + bytes.readUInt32BE(at + AT.length);
    // A reply is cut at its size limit. The next fetch starts with the batch that was cut.
    if (end > bytes.length) return;
    yield bytes.subarray(at, end);
    at = end;
  }
}

/** Splits one partition's part of a fetch reply, and empties the batches that must not count. */
export function splitBatches(
  bytes: Buffer,
  abortedTransactions: readonly AbortedTransaction[],
  crc32c: (bytes: Buffer) => number,
): RecordBatch[] {
  // The broker lists them by when they ended. Here the next to begin is last.
  const ahead = abortedTransactions.toSorted((a, b) => Number(b.firstOffset) - Number(a.firstOffset));
  const abortingProducers = new Set<string | undefined>();

  return Array.from(wholeBatches(bytes), (batch): RecordBatch => {
    const firstOffset = Number(batch.readBigInt64BE());
    // A faulty batch's last offset cannot be trusted, and a wrong one would skip good batches.
    const faulty = (fault: string) => ({ firstOffset, lastOffset: firstOffset, fault });
    if (batch[AT.magic] !== FORMAT_VERSION)
      return faulty('the batch is corrupt, or in a format from before Kafka 0.11');
    if (
      batch.length < AT.records ||
      crc32c(batch.subarray(AT.attributes)) >>> 0 !== batch.readUInt32BE(AT.checksum)
    ) {
      return faulty('the batch that starts here is corrupt: its checksum is wrong');
    }

    const offsets = { firstOffset, lastOffset: firstOffset + batch.readInt32BE(AT.lastOffsetDelta) };
    const attributes = batch.readInt16BE(AT.attributes);
    const producerId = String(batch.readBigInt64BE(AT.producerId));
    while (Number(ahead.at(-1)?.firstOffset) <= offsets.lastOffset)
      abortingProducers.add(ahead.pop()?.producerId);
    if (attributes & ATTRIBUTE.control) {
      abortingProducers.delete(producerId);
      return offsets;
    }
    if (attributes & ATTRIBUTE.transactional && abortingProducers.has(producerId)) return offsets;

    const stampedByBroker = Boolean(attributes & ATTRIBUTE.stampedByBroker);
    const content = {
      codec: attributes & ATTRIBUTE.codec,
      recordCount: batch.readInt32BE(AT.recordCount),
      baseTimeMs: Number(batch.readBigInt64BE(stampedByBroker ? AT.maxTime : AT.firstTime)),
      stampedByBroker,
      bytes: batch.subarray(AT.records),
    };
    // Compaction leaves batches with no records behind.
    return content.recordCount > 0 ? { ...offsets, content } : offsets;
  });
}
