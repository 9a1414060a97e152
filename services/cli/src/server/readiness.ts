import { ApiError } from '@bestboard/api';
import { InputError, quote } from '@bestboard/ranking';
import type { Role } from './roles.ts';
import type { ProbeStore, Store } from './stores.ts';

const STORES: Store[] = ['PostgreSQL', 'Redis'];
const WRITES_TO: Record<Role, Store[]> = { ingest: ['PostgreSQL'], ranker: STORES, bff: [] };
/** Kubernetes gives a probe a second, which a store that does not decide the answer must not use up. */
const GLANCE_SECONDS = 0.5;

/**
 * Throws unless the role that is asked about can do its job. By default that is `bff` where it runs, because a
 * process that is taken out of service for a store's sake would take the storefront's boards with it.
 */
export async function checkReadiness(
  roles: readonly Role[],
  asked: string | undefined,
  probe: ProbeStore,
  checkBoards: (() => Promise<void>) | undefined,
) {
  const judged = roles.filter((role) => role === (asked ?? (roles.includes('bff') ? 'bff' : role)));
  if (judged.length === 0) throw new InputError(`this process runs ${roles.join(', ')}, not ${quote(asked)}`);
  const needed = judged.flatMap((role) => WRITES_TO[role]);
  if (judged.includes('bff')) await checkBoards?.();
  const states = await Promise.all(
    STORES.map((store) => probe(store, needed.includes(store) ? undefined : GLANCE_SECONDS)),
  );
  const unwritable = STORES.filter((_, index) => states[index]?.state !== 'up');
  const lacking = unwritable.filter((store) => needed.includes(store));
  if (lacking.length > 0)
    throw new ApiError(
      'UNAVAILABLE',
      `${lacking.join(' and ')} cannot be written; /api/v1/admin/status has the cause`,
    );
  return { roles, unwritable };
}
