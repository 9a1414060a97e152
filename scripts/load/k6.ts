import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, majorVersion } from '@bestboard/local-stack';
import { createLogger } from '@bestboard/runtime';
import { range } from 'd3-array';
import { startChild } from './child.ts';
import { scratchFolder } from './cleanup.ts';
import type { ShopApi } from './shop-api.ts';
import type { Outcome } from './timing.ts';
import { createEvents, type Workload } from './workload.ts';

/** One kind of request at a steady rate. */
export interface Stream {
  kind: 'events' | 'reads';
  /** Request bodies or paths, which k6 goes round and round. */
  requests: string[];
  /** Events or reads. */
  perSecond: number;
  perRequest: number;
  afterSeconds?: number;
  seconds: number;
}

/** Stands in every id of a prepared event, and k6 puts something new there each time round. */
export const LAP_MARK = '@lap@';
const MAX_PREPARED_EVENTS = 200_000;
/** Enough for every request to go out on time while replies take this long. */
const SECONDS_IN_FLIGHT = { events: 5, reads: 2 };
const MAX_CONNECTIONS = 4000;

export const findK6 = () =>
  findProgram(
    {
      title: 'k6 1.0 or later',
      executables: ['k6'],
      accepts: async (path) => (await majorVersion(path)) >= 1,
      conda: { cacheName: 'k6', spec: 'k6>=1' },
      brew: 'k6',
    },
    createLogger('info'),
  );

export function eventStream(
  workload: Workload,
  perSecond: number,
  seconds: number,
  perRequest: number,
): Stream {
  const take = createEvents(workload, LAP_MARK);
  const requests = range(0, Math.min(perSecond * seconds, MAX_PREPARED_EVENTS), perRequest).map(() =>
    JSON.stringify(take(perRequest).map((event) => ({ ...event, ...marked(event) }))),
  );
  return { kind: 'events', requests, perSecond, perRequest, seconds };
}

export function readStream(paths: string[], perSecond: number, seconds: number): Stream {
  return { kind: 'reads', requests: paths, perSecond, perRequest: 1, seconds };
}

function marked({ eventId, orderId }: { eventId: string; orderId?: string | undefined }) {
  return { eventId: eventId + LAP_MARK, orderId: orderId && orderId + LAP_MARK };
}

function scheduleOf({ kind, perSecond, perRequest, seconds, afterSeconds = 0 }: Stream) {
  const inFlight = Math.ceil((perSecond / perRequest) * SECONDS_IN_FLIGHT[kind]);
  return {
    rate: Math.ceil(perSecond),
    timeUnit: `${perRequest}s`,
    startTime: `${afterSeconds}s`,
    duration: `${seconds}s`,
    // Longer than a request's timeout, so that none is cut off uncounted.
    gracefulStop: '35s',
    preAllocatedVUs: Math.min(inFlight + 10, MAX_CONNECTIONS),
  };
}

/** Resolves once the load has begun, to a function that waits for each stream's outcome. */
export async function startK6(api: ShopApi, streams: Stream[], anonymous = false) {
  const folder = scratchFolder();
  const summaryFile = join(folder, 'summary.json');
  const planned = streams.map((stream, index) => {
    const file = join(folder, `${index}.txt`);
    writeFileSync(file, stream.requests.join('\n'));
    return { kind: stream.kind, file, schedule: scheduleOf(stream) };
  });
  const plan = {
    url: api.url,
    streams: planned,
    lapMark: LAP_MARK,
    series: Date.now().toString(36),
    summaryFile,
  };
  const flags = ['--quiet', '--no-usage-report', '--address=', '--log-output=stdout', '--log-format=raw'];
  const { exited } = await startChild(
    await findK6(),
    ['run', ...flags, join(import.meta.dirname, 'k6-script.js')],
    /^started$|^Request Failed$/,
    {
      env: {
        HOME: folder,
        PLAN: JSON.stringify(plan),
        INGEST_KEY: api.keys.ingest,
        ANONYMOUS: anonymous ? '1' : '',
      },
    },
  );

  return async (): Promise<Outcome[]> => {
    const [code] = await exited;
    if (code !== 0) throw new Error(`k6 failed, with ${code}`);
    const metrics = JSON.parse(readFileSync(summaryFile, 'utf8'));
    return streams.map(({ perRequest, seconds }, index) => {
      const valuesOf = (metric: string) => metrics[`${metric}{scenario:${index}}`].values;
      // The metric is true of a failed request, so its "passes" are the failures.
      const { passes: failed, fails: succeeded } = valuesOf('http_req_failed');
      const { med, 'p(99)': p99Ms } = valuesOf('iteration_duration');
      const errors = failed + valuesOf('dropped_iterations').count;
      return { perSecond: (succeeded * perRequest) / seconds, p50Ms: med, p99Ms, errors };
    });
  };
}
