import { InputError } from '@bestboard/ranking';
import { compress } from '@bokuweb/zstd-wasm';
import crc32c from 'kafkajs/src/protocol/recordBatch/crc32C';
import encodeRecord from 'kafkajs/src/protocol/recordBatch/record/v0';
import { RecordBatch } from 'kafkajs/src/protocol/recordBatch/v0';
import { compressSync } from 'snappy';
import { expect, test } from 'vitest';
import { chunksOf } from '../src/kafka/chunks.ts';
import { loadDecompressor, MAX_BATCH_BYTES } from '../src/kafka/decompress.ts';
import { splitBatches } from '../src/kafka/record-batch.ts';

// A broker refuses to store broken batches, so these are made here, as a bad disk would leave them.

const decompress = await loadDecompressor();

async function batchAt(firstOffset, count, fields = {}) {
  const records = Array.from({ length: count }, (_, offsetDelta) =>
    encodeRecord({ offsetDelta, value: '{}' }),
  );
  return (await RecordBatch({ firstOffset, lastOffsetDelta: count - 1, records, ...fields })).buffer;
}

const read = (buffers, fromOffset = 0) => [
  ...chunksOf(splitBatches(Buffer.concat(buffers), [], crc32c), fromOffset, decompress),
];
const outline = (chunks) =>
  chunks.flatMap(({ deliveries }) =>
    deliveries.map(({ offset, raw }) => (raw instanceof InputError ? `bad ${offset}` : offset)),
  );

test('reading starts at the offset asked for, and leaves a batch that was cut for the next fetch', async () => {
  const chunks = read([await batchAt(0, 3), (await batchAt(3, 3)).subarray(0, -1)], 1);
  expect(outline(chunks)).toEqual([1, 2]);
  expect(chunks.at(-1).lastOffset).toBe(2);
});

test('a batch that compaction emptied is passed', async () => {
  expect(read([await batchAt(4, 0, { lastOffsetDelta: 5 })])).toEqual([{ deliveries: [], lastOffset: 9 }]);
});

test('whichever byte of a batch is damaged, it is listed and its neighbours are read', async () => {
  const [before, batch, after] = [await batchAt(0, 1), await batchAt(1, 2), await batchAt(3, 1)];
  for (let at = 16; at < batch.length; at++) {
    const damaged = Buffer.from(batch);
    damaged[at] ^= 0x55;
    expect(outline(read([before, damaged, after]))).toEqual([0, 'bad 1', 3]);
  }
});

test.each([1, 2, 3, 4, 7])('bytes that codec %i cannot read are refused', (codec) => {
  expect(() => decompress(codec, Buffer.from('not compressed at all'))).toThrow(InputError);
});

test('snappy without framing is read', () => {
  expect(String(decompress(2, compressSync('from librdkafka')))).toBe('from librdkafka');
});

test('a large batch is stored in chunks', async () => {
  expect(read([await batchAt(0, 12_000)]).map(({ lastOffset }) => lastOffset)).toEqual([4999, 9999, 11_999]);
});

test('a zstd frame that declares its size is read up to the limit', () => {
  expect(decompress(4, Buffer.from(compress(Buffer.alloc(100_000, 'a'))))).toEqual(
    Buffer.alloc(100_000, 'a'),
  );
  expect(() => decompress(4, Buffer.from(compress(Buffer.alloc(MAX_BATCH_BYTES + 1), 1)))).toThrow(
    InputError,
  );
});
