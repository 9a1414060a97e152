import { type ExperimentList, experimentQuerySchema, readQuery, success } from '@bestboard/api';
import { type Ledger, listExperiments } from '@bestboard/ledger';
import { readId } from '@bestboard/ranking';
import { Hono } from 'hono';
import { createExperimentReports } from './reports.ts';

/** Each reply waits for `flush`, so it knows of every flag change and shopper that this server has seen. */
export function experimentRoutes(ledger: Ledger, flush: () => Promise<void>): Hono {
  const reportOn = createExperimentReports(ledger);
  return new Hono()
    .get('/', async () => {
      await flush();
      return success({ list: await listExperiments(ledger) } satisfies ExperimentList);
    })
    .get('/:ranking', async (c) => {
      const { id } = readQuery(c.req, experimentQuerySchema);
      await flush();
      return success(await reportOn(readId('ranking', c.req.param('ranking')), id));
    });
}
