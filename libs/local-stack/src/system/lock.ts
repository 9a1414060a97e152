import { randomUUID } from 'node:crypto';
import { closeSync, readdirSync, rmSync } from 'node:fs';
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
    const descriptor = await enter(claim).catch((error) => {
      // A rival can sweep a claim away in the instant between its making and its opening.
      if (error.code !== 'ENOENT' || error.syscall !== 'open') throw error;
    });
    if (descriptor === undefined) return false;
    withdraw = () => {
      rmSync(claim, { force: true });
      closeSync(descriptor);
    };
    const claims = liveClaims(folder);
    if (claims.length === 1 && claims[0] === claim) return true;
    withdraw();
    return false;
  };

  if (!(await poll(tryClaim, LOCK_TIMEOUT_MS))) {
    throw new Error(`Another bestboard process has kept ${folder} locked for 30 minutes.`);
  }
  try {
    for (const claim of claimsIn(folder)) if (!isAnyonePresent(claim)) rmSync(claim, { force: true });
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
