import type pg from 'pg';
import PgCursor from 'pg-cursor';

/** pg-cursor's `close` waits for the server's answer, and so for ever if the connection is lost. */
export class Cursor<Row> extends PgCursor<Row> {
  #connection: pg.Connection | undefined;

  override submit = (connection: pg.Connection): void => {
    this.#connection = connection;
    PgCursor.prototype.submit.call(this, connection);
  };

  override close = (() => this.#closeUnlessLost()) as PgCursor['close'];

  #closeUnlessLost(): Promise<void> {
    const socket = this.#connection?.stream;
    if (socket?.destroyed) return Promise.resolve();
    return new Promise((resolve) => {
      const done = () => {
        socket?.off('close', done);
        resolve();
      };
      socket?.once('close', done);
      super.close(done);
    });
  }
}
