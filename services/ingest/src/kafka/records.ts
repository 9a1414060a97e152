import { InputError } from '@bestboard/ranking';
import type { Decompressor } from './decompress.ts';
import { type Headers, readHeader } from './headers.ts';
import type { RecordBatch } from './record-batch.ts';

export interface KafkaRecord {
  offset: number;
  /** Null for a tombstone. An `InputError` stands for the rest of a batch that cannot be read. */
  value: Buffer | null | InputError;
  sentAtMs?: number | undefined;
  key?: Buffer | null;
  headers?: Headers;
}

class Cursor {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  skip(byteCount: number): void {
    this.#at += byteCount;
    if (this.#at > this.#bytes.length) throw new InputError('the batch is corrupt from here on');
  }

  /** Zigzag, seven bits a byte. Arithmetic, since bit operators stop at 32 bits. */
  varint(): number {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      this.skip(1);
      const byte = this.#bytes[this.#at - 1] as number;
      value += (byte & 127) * scale;
      if (byte < 128) return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
    }
  }

  bytes(): Buffer | null {
    const length = this.varint();
    if (!(length >= 0)) return null;
    this.skip(length);
    return this.#bytes.subarray(this.#at - length, this.#at);
  }
}

/** A batch's records, one at a time, so that a huge batch needs no more memory than its bytes. */
export function* recordsOf(
  { firstOffset, fault, content }: RecordBatch,
  decompress: Decompressor,
): Generator<KafkaRecord> {
  if (fault) yield { offset: firstOffset, value: new InputError(fault) };
  if (!content) return;
  let offset = firstOffset - 1;
  try {
    const cursor = new Cursor(decompress(content.codec, content.bytes));
    for (let left = content.recordCount; left > 0; left--) {
      cursor.varint(); // Length.
      cursor.skip(1); // Attributes.
      const timeDeltaMs = cursor.varint();
      const offsetDelta = cursor.varint();
      const key = cursor.bytes();
      const value = cursor.bytes();
      const headers: Headers = {};
      for (let headersLeft = cursor.varint(); headersLeft > 0; headersLeft--) {
        const [name, header] = [cursor.bytes(), cursor.bytes()];
        if (header?.length) readHeader(headers, String(name), header);
      }
      const timeMs = content.baseTimeMs + (content.stampedByBroker ? 0 : timeDeltaMs);
      offset = firstOffset + offsetDelta;
      // Kafka writes -1 for no time.
      yield { offset, key, value, headers, sentAtMs: timeMs > 0 ? timeMs : undefined };
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    yield { offset: offset + 1, value: error };
  }
}
