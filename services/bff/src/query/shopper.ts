import type { FlagFacets } from '@bestboard/flags';
import { PLACEHOLDER_IDS, readId, type Shopper } from '@bestboard/ranking';
import type { BoardQuery } from './board-query.ts';

const PLAIN_ID = /^[ -~]{1,256}$/;

function readIdHeader(name: string, value: string | undefined): string | undefined {
  if (!value || PLACEHOLDER_IDS.has(value)) return undefined;
  if (PLAIN_ID.test(value)) return value;
  // Node gives a header's bytes one by one, and the id must equal the one in the shopper's events.
  return readId(name, Buffer.from(value, 'latin1').toString('utf8'));
}

export function shopperOf(request: { header(name: string): string | undefined }): Shopper {
  return {
    userId: readIdHeader('x-user-id', request.header('x-user-id')),
    sessionId: readIdHeader('x-session-id', request.header('x-session-id')),
  };
}

export function flagFacetsOf({ period, gender, age, categories }: BoardQuery): FlagFacets {
  return { period, gender, age, category: categories.join(',') || 'ALL' };
}
