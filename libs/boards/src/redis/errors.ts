import { describeError } from '@bestboard/runtime';

/** Whether Redis answered, with an error. */
export const isRefusal = (error: unknown): error is Error =>
  error instanceof Error && error.name === 'ReplyError';

/** Redis is at its `maxmemory`. The command was not begun. */
export const isOutOfMemory = (error: unknown): boolean =>
  isRefusal(error) && error.message.startsWith('OOM ');

const UNKNOWN_AUTHORITY = /self-signed|unable to (verify|get local issuer)/;

export function describeFailure(error: unknown): string {
  // A cluster's own message says only that no node answered.
  const cause = describeError((error as { lastNodeError?: unknown }).lastNodeError ?? error);
  return UNKNOWN_AUTHORITY.test(cause)
    ? `${cause}; set NODE_EXTRA_CA_CERTS to the file of the authority that signed it`
    : cause;
}
