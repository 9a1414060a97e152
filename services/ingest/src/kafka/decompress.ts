import { gunzipSync } from 'node:zlib';
import { InputError } from '@bestboard/ranking';

export const MAX_BATCH_BYTES = 128 * 1024 * 1024;

/** Throws an `InputError` if the bytes are corrupt or too many. */
export type Decompressor = (codec: number, bytes: Buffer) => Buffer;

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

/** Java's producer frames snappy as blocks, each after its length; librdkafka sends one bare block. */
function snappyBlocks(bytes: Buffer): Buffer[] {
  if (!bytes.subarray(0, XERIAL_MAGIC.length).equals(XERIAL_MAGIC)) return [bytes];
  const blocks: Buffer[] = [];
  for (let at = XERIAL_HEADER_BYTES; at < bytes.length; ) {
    const end = at + 4 + bytes.readUInt32BE(at);
    blocks.push(bytes.subarray(at + 4, end));
    at = end;
  }
  return blocks;
}

/** The size that a zstd frame declares, if it takes 4 or 8 bytes to write (RFC 8878, 3.1.1.1); otherwise 0. */
function declaredZstdBytes(frame: Buffer): number {
  const descriptor = frame.readUInt8(4);
  const windowBytes = descriptor & 0x20 ? 0 : 1;
  const dictionaryIdBytes = (1 << (descriptor & 3)) >> 1;
  const at = 5 + windowBytes + dictionaryIdBytes;
  if (descriptor >> 6 === 3) return Number(frame.readBigUInt64LE(at));
  return descriptor >> 6 === 2 ? frame.readUInt32LE(at) : 0;
}

let zstdLoading: Promise<void> | undefined;

/** The codecs are prebuilt binaries, so only a process that reads Kafka loads them. */
export async function loadDecompressor(): Promise<Decompressor> {
  const [snappy, lz4, zstd] = await Promise.all([
    import('snappy'),
    import('lz4-napi'),
    import('@bokuweb/zstd-wasm'),
  ]);
  zstdLoading ??= zstd.init();
  await zstdLoading;
  // By their number in a batch's attributes.
  const codecs: ((bytes: Buffer) => Buffer)[] = [
    (bytes) => bytes,
    (bytes) => gunzipSync(bytes, { maxOutputLength: MAX_BATCH_BYTES }),
    (bytes) => Buffer.concat(snappyBlocks(bytes).map((block) => snappy.uncompressSync(block) as Buffer)),
    (bytes) => lz4.decompressFrameSync(bytes),
    (bytes) => {
      // The library would make room for whatever is declared. Room that is not written to costs nothing.
      if (declaredZstdBytes(bytes) > MAX_BATCH_BYTES) throw new RangeError('too large');
      return Buffer.from(zstd.decompress(bytes, { defaultHeapSize: MAX_BATCH_BYTES }).buffer);
    },
  ];
  return (codec, bytes) => {
    const decompress = codecs[codec];
    if (!decompress) throw new InputError(`the batch has compression type ${codec}, which is unknown`);
    try {
      const plain = decompress(bytes);
      if (plain.length <= MAX_BATCH_BYTES) return plain;
    } catch {
      // The libraries' messages do not tell the two causes apart.
    }
    throw new InputError(`the batch is corrupt, or larger than ${MAX_BATCH_BYTES} bytes once decompressed`);
  };
}
