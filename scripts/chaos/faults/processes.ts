import type { RoleProcess } from '@bestboard/testkit';
import { waitUntil } from '../patience.ts';
import { leadingRanker, withPostgres } from '../stack.ts';
import type { Fault } from './fault.ts';

export async function killProcess(victim: RoleProcess) {
  await victim.end();
  return () => victim.start();
}

/** It wakes after the other has taken over, still believing that it leads. */
export const freezeRanker: Fault = async (stack) => {
  const leader = await leadingRanker(stack);
  leader.signal('SIGSTOP');
  return () => leader.signal('SIGCONT');
};

/** Stops an ingest process while it holds the writers' lock. It wakes once the other has got past it. */
export const freezeWriter: Fault = async (stack, dice) => {
  const { ingest } = stack.roles;
  let frozen: RoleProcess | undefined;
  await withPostgres(stack, async (postgres) => {
    const isLockFree = () =>
      postgres.query("set lock_timeout = '1s'; select from ledger_head for update").then(
        () => true,
        () => false,
      );
    await waitUntil('a writer is frozen with the lock', async () => {
      const victim = dice.pick(ingest);
      victim.signal('SIGSTOP');
      // A busy writer that is not frozen may keep it from us once, but hardly twice.
      if ((await isLockFree()) || (await isLockFree())) victim.signal('SIGCONT');
      else frozen = victim;
      return frozen !== undefined;
    });
  });
  const victim = frozen as RoleProcess;
  // As a load balancer would. The requests that it has already wait for it.
  const { url } = victim;
  victim.url = '';
  return () => {
    victim.signal('SIGCONT');
    victim.url = url;
  };
};
