import { randomUUID } from 'node:crypto';
import { closeSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { poll } from './poll.ts';
import { enter, isAnyonePresent } from './presence.ts';

const CLAIM_PREFIX = 'lock-';
/** The holder may be installing a server or waiting for one to replay its log. */
const LOCK_TIMEOUT_MS = 30 * 60_000;

/** Runs `work` while nobody else does so for `folder`. A holder that dies frees the lock at once. */
export async function withLock<T>(folder: string, work: () => Promise<T>): Promise<T> {
  let withdraw = () => {};

  // Claim first and look afterwards: of two rivals, at least the later one sees the other.
  const tryClaim = async () => {
    if (liveClaims(folder).length > 0) return false;
    const claim = join(folder, CLAIM_PREFIX + randomUUID());
    const descriptor = await enter(claim);
    withdraw = () => {
      rmSync(claim, { force: true });
      closeSync(descriptor);
    };
    if (liveClaims(folder).every((live) => live === claim)) return true;
    withdraw();
    return false;
  };

  if (!(await poll(tryClaim, LOCK_TIMEOUT_MS))) {
    throw new Error(`Another bestboard process has kept ${folder} locked for 30 minutes.`);
  }
  try {
    for (const claim of claimsIn(folder).filter(isAbandoned)) rmSync(claim, { force: true });
    return await work();
  } finally {
    withdraw();
  }
}

function claimsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.startsWith(CLAIM_PREFIX))
    .map((name) => join(folder, name));
}

function liveClaims(folder: string): string[] {
  return claimsIn(folder).filter(isAnyonePresent);
}

/** A young claim with nobody present may be a rival's that is made but not yet opened. */
function isAbandoned(claim: string): boolean {
  const stats = statSync(claim, { throwIfNoEntry: false });
  return stats !== undefined && Date.now() - stats.mtimeMs > LOCK_TIMEOUT_MS && !isAnyonePresent(claim);
}
