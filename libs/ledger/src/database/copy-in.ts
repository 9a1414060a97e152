import pg from 'pg';

interface CopyConnection extends pg.Connection {
  sendCopyFromChunk(chunk: Buffer): void;
  endCopyFrom(): void;
}

/** A `COPY … FROM STDIN`. It is a `Query`, since a connection that pipelines takes no other kind. */
export class CopyIn extends pg.Query {
  /** Settles when the server has stored or refused the rows. */
  readonly done: Promise<unknown>;
  /** Resolves when the server asks for the rows. */
  readonly ready: Promise<unknown>;
  #connection: CopyConnection | undefined;
  #onReady = () => {};

  constructor(table: string) {
    super(`copy ${table} from stdin`);
    this.done = new Promise((resolve, reject) => this.on('end', resolve).on('error', reject));
    this.ready = new Promise<void>((resolve) => {
      this.#onReady = resolve;
    });
  }

  /** Called by the driver. */
  handleCopyInResponse(connection: CopyConnection): void {
    this.#connection = connection;
    this.#onReady();
  }

  /** Resolves when the socket has room for more. */
  async write(chunk: string): Promise<void> {
    this.#connection?.sendCopyFromChunk(Buffer.from(chunk));
    const socket = this.#connection?.stream;
    if (socket?.writableNeedDrain) await new Promise((resolve) => socket.once('drain', resolve));
  }

  end(): void {
    this.#connection?.endCopyFrom();
  }
}
