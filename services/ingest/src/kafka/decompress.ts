import { gunzipSync } from 'node:zlib';
import { InputError } from '@bestboard/ranking';
import { Decompress } from 'fzstd';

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

function unzstd(bytes: Buffer): Buffer {
  const parts: Uint8Array[] = [];
  let byteCount = 0;
  new Decompress((part) => {
    byteCount += part.length;
    if (byteCount > MAX_BATCH_BYTES) throw new RangeError('too large');
    parts.push(part);
  }).push(bytes, true);
  return Buffer.concat(parts);
}

/** Two codecs are prebuilt binaries, so only a process that reads Kafka loads them. */
export async function loadDecompressor(): Promise<Decompressor> {
  const [snappy, lz4] = await Promise.all([import('snappy'), import('lz4-napi')]);
  // By their number in a batch's attributes.
  const codecs: ((bytes: Buffer) => Buffer)[] = [
    (bytes) => bytes,
    (bytes) => gunzipSync(bytes, { maxOutputLength: MAX_BATCH_BYTES }),
    (bytes) => Buffer.concat(snappyBlocks(bytes).map((block) => snappy.uncompressSync(block) as Buffer)),
    (bytes) => lz4.decompressFrameSync(bytes),
    unzstd,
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
