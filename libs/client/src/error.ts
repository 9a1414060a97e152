export interface FailureDetails {
  status?: number | undefined;
  retryAfterMs?: number | undefined;
  cause?: unknown;
}

export class BestboardError extends Error {
  override name = 'BestboardError';
  /** The server's `errorCode`; or NO_REPLY, or BAD_REPLY for one that is not bestboard's, as from a proxy. */
  readonly code: string;
  readonly status: number | undefined;
  /** How long the server asked to be left alone. */
  readonly retryAfterMs: number | undefined;

  constructor(code: string, message: string, { status, retryAfterMs, cause }: FailureDetails = {}) {
    super(message, cause === undefined ? {} : { cause });
    this.code = code;
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }
}
