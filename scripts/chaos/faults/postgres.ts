import { join } from 'node:path';
import { backUp, productIdOf, restore } from '@bestboard/testkit';
import { FRONT_PAGE, WHOLE_PAGE } from '../boards.ts';
import { Violation } from '../patience.ts';
import type { Shop } from '../shop.ts';
import type { Stack } from '../stack.ts';
import type { Fault } from './fault.ts';

const LOST_VIEWS = 300;
const LOST_TAKEDOWNS = 20;

const backupOf = ({ dataDir }: Stack) => join(dataDir, 'backup');

/**
 * Makes the backup, and then writes what the restore will lose, of which the model hears nothing.
 * The shop's other requests wait until the restore, while its Kafka records must outlive it.
 */
export async function backUpAndGoOn(stack: Stack, { client }: Shop): Promise<void> {
  await backUp(stack.postgres, backupOf(stack));
  await client.send(
    Array.from({ length: LOST_VIEWS }, (_, index) => ({
      eventId: `lost-${index}`,
      type: 'view',
      productId: 'lost',
      userId: `lost-${index}`,
      occurredAt: Date.now(),
    })),
  );
  await client.put(
    '/products',
    Array.from({ length: LOST_TAKEDOWNS }, (_, index) => ({ productId: productIdOf(index), hidden: true })),
  );
  const { list } = await client.readExact(FRONT_PAGE, WHOLE_PAGE);
  if (!list.some(({ productId }) => productId === 'lost')) throw new Violation('nothing is there to lose');
  client.holdWrites();
}

export const restorePostgres: Fault = async (stack, _dice, { client }) => {
  await restore(stack.postgres, backupOf(stack));
  client.releaseWrites();
  return undefined;
};

/** Every open connection carries nothing from now on, and is never closed. */
export const silencePostgres: Fault = async ({ postgresProxy }) => void postgresProxy.silence();
