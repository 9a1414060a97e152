import type { CategoryNode, FacetList } from '@bestboard/api';
import { range } from 'd3-array';
import { prepareToggle } from './flag-toggle.ts';
import { refuseRealShop } from './guard.ts';
import { eventStream, readStream, type Stream, startK6 } from './k6.ts';
import { connectKafka } from './kafka.ts';
import type { ShopApi } from './shop-api.ts';
import { type Outcome, onSchedule } from './timing.ts';
import { prepareProbes } from './visibility.ts';
import {
  ALL_FACETS,
  createEvents,
  describeProduct,
  drawReads,
  facetsOver,
  type Workload,
} from './workload.ts';

export interface Load extends Workload {
  duration: number;
  /** Events per second, except in `reads`. */
  rate: number;
  batch: number;
  readRate: number;
  brokers: string;
  topic: string;
  flags: string;
}

export interface Results {
  outcomes: Record<string, Outcome>;
  toggleMs?: number;
}

export type Scenario = (api: ShopApi, load: Load) => Promise<Results>;

const VISIBLE = 'event to visible';
const CALM_SHARE = { ofTime: 1 / 4, ofRate: 1 / 5 };
const MAX_CATEGORIES_READ = 21;

/** Nothing is written before this. */
async function stockTestShop(api: ShopApi, { products }: Load): Promise<void> {
  await refuseRealShop(api);
  await api.putProducts(range(products).map(describeProduct));
}

async function runStreams(api: ShopApi, streams: Record<string, Stream>, anonymous = false) {
  const ended = await startK6(api, Object.values(streams), anonymous);
  return async () => {
    const outcomes = await ended();
    return Object.fromEntries(Object.keys(streams).map((name, index) => [name, outcomes[index] as Outcome]));
  };
}

async function runProbed(
  api: ShopApi,
  load: Load,
  streams: Record<string, Stream>,
  toggle?: () => Promise<number>,
): Promise<Results> {
  await stockTestShop(api, load);
  const probe = await prepareProbes(api, load.duration);
  const ended = await runStreams(api, streams);
  const [outcomes, visible, toggleSeconds] = await Promise.all([ended(), probe(), toggle?.()]);
  return {
    outcomes: { ...outcomes, [VISIBLE]: visible },
    ...(toggleSeconds && { toggleMs: toggleSeconds * 1000 }),
  };
}

function traffic(load: Load, seconds: number, share = 1) {
  return {
    events: eventStream(load, load.rate * share, seconds, load.batch),
    reads: readStream(drawReads(load, ALL_FACETS), load.readRate * share, seconds),
  };
}

export const ingest: Scenario = (api, load) =>
  runProbed(api, load, { events: traffic(load, load.duration).events });

export const mixed: Scenario = (api, load) => runProbed(api, load, traffic(load, load.duration));

export const flashSale: Scenario = async (api, load) => {
  if (load.duration < 2) throw new Error('a flash sale needs a duration of 2 seconds or more');
  const toggle = await prepareToggle(api, load.flags);
  const afterSeconds = Math.ceil(load.duration * CALM_SHARE.ofTime);
  const calm = traffic(load, afterSeconds, CALM_SHARE.ofRate);
  const sale = traffic({ ...load, shape: 'sale' }, load.duration - afterSeconds);
  const streams = {
    'events before the sale': calm.events,
    'reads before the sale': calm.reads,
    'events in the sale': { ...sale.events, afterSeconds },
    'reads in the sale': { ...sale.reads, afterSeconds },
  };
  return runProbed(api, load, streams, () => toggle(load.duration / 2));
};

/** k6 speaks no Kafka, so these go out on the probes' kind of schedule. */
export const kafka: Scenario = async (api, load) => {
  const { send } = await connectKafka(load.brokers, load.topic, process.env);
  await stockTestShop(api, load);
  const probe = await prepareProbes(api, load.duration, send);
  const take = createEvents(load, Date.now().toString(36));
  const [sent, visible] = await Promise.all([
    onSchedule(load.rate / load.batch, load.duration, () => send(take(load.batch))),
    probe(),
  ]);
  return { outcomes: { events: { ...sent, perSecond: sent.perSecond * load.batch }, [VISIBLE]: visible } };
};

const pathsIn = (nodes: CategoryNode[]): string[] => [
  ...nodes.map((node) => node.path),
  ...nodes.flatMap((node) => pathsIn(node.children)),
];

/** Fit for any shop. Readers are anonymous, since known ones would be enrolled in its experiment. */
export const reads: Scenario = async (api, load) => {
  const { categories } = await api.call<FacetList>('/api/v1/facets');
  const paths = drawReads(load, facetsOver(pathsIn(categories).slice(0, MAX_CATEGORIES_READ)));
  const ended = await runStreams(api, { reads: readStream(paths, load.rate, load.duration) }, true);
  return { outcomes: await ended() };
};
