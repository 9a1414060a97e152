import {
  exclusionQuerySchema,
  exclusionRequestSchema,
  keyNameOf,
  limitBytesInProgress,
  MAX_EXCLUSION_BYTES,
  parseBody,
  readBytes,
  readQuery,
  success,
} from '@bestboard/api';
import type { Ledger } from '@bestboard/ledger';
import { validate } from '@bestboard/ranking';
import { inTurn } from '@bestboard/runtime';
import { Hono } from 'hono';
import { createExclusionService } from './exclusions.ts';

/** Most are done by then, and the caller need not ask again. */
const PATIENCE_MS = 3000;

export function exclusionRoutes(ledger: Ledger): Hono {
  const exclusions = createExclusionService(ledger);
  const briefly = () => ({ signal: AbortSignal.timeout(PATIENCE_MS) });
  return new Hono()
    .get('/', async () => success(await exclusions.list()))
    .post('/', limitBytesInProgress(MAX_EXCLUSION_BYTES, 1), async (c) => {
      const { req } = c;
      const { dryRun } = readQuery(req, exclusionQuerySchema);
      const bytes = await readBytes(req, MAX_EXCLUSION_BYTES);
      const body = await inTurn(() => parseBody(bytes));
      const request = await inTurn(() => validate(exclusionRequestSchema, body));
      return success(
        await (dryRun
          ? exclusions.preview(request, req.raw.signal)
          : exclusions.create(request, briefly(), keyNameOf(c))),
      );
    })
    .delete('/:id', async (c) => success(await exclusions.lift(c.req.param('id'), briefly(), keyNameOf(c))));
}
