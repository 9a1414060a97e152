import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError } from '@bestboard/ranking';
import iconv from 'iconv-lite';
import { inMebibytes, maxUnpackedBytes } from '../limits.ts';

const GZIP_SIGNATURE = Buffer.from([0x1f, 0x8b]);
const CHUNK_BYTES = 64 * 1024;

export interface ByteSource {
  gzipped: boolean;
  /** The file's content, unpacked if it is gzipped. */
  chunks: AsyncIterable<Buffer>;
}

export async function openBytes(
  path: string,
  sizeBytes: number,
  onProgress: (bytesRead: number) => void,
): Promise<ByteSource> {
  const handle = await open(path);
  const { buffer: signature } = await handle.read(Buffer.alloc(2), 0, 2, 0).finally(() => handle.close());
  const gzipped = signature.equals(GZIP_SIGNATURE);

  async function* chunks(): AsyncGenerator<Buffer> {
    const file = createReadStream(path, { highWaterMark: CHUNK_BYTES });
    // A failure of either stream surfaces in the loop below.
    const content = gzipped ? pipeline(file, createGunzip({ chunkSize: CHUNK_BYTES }), () => {}) : file;
    try {
      for await (const chunk of capBytes(content, maxUnpackedBytes(sizeBytes))) {
        onProgress(file.bytesRead);
        yield chunk;
      }
    } catch (error) {
      if (!(error instanceof Error && 'code' in error && String(error.code).startsWith('Z_'))) throw error;
      throw new InputError(`the gzip data is damaged or cut short (${error.message})`);
    }
  }
  return { gzipped, chunks: chunks() };
}

export async function* capBytes(chunks: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new InputError(`it unpacks to more than ${inMebibytes(maxBytes)}, the limit`);
    yield chunk;
  }
}

export async function* decodeText(chunks: AsyncIterable<Buffer>, encoding = 'utf-8'): AsyncGenerator<string> {
  if (!iconv.encodingExists(encoding)) throw new InputError(`--encoding ${encoding} is not a known encoding`);
  const decoder = iconv.getDecoder(encoding, { fatal: true });
  const decode = (chunk?: Buffer): string => {
    try {
      return chunk ? decoder.write(chunk) : (decoder.end() ?? '');
    } catch {
      throw new InputError(
        `it is not ${encoding} text. Name its encoding with --encoding, such as cp949, windows-1252, shift_jis or utf-16`,
      );
    }
  };
  for await (const chunk of chunks) yield decode(chunk);
  yield decode();
}
