import {
  BackerSample,
  type Crowd,
  mannerOf,
  NOBODY,
  PIPELINE_SIGNALS,
  type Profile,
  type Signal,
  shopperOf,
  signalsOf,
  storedPerUnit,
  sumOf,
} from '@bestboard/ranking';
import type { Days } from '../journal/read.ts';
import { identifyShoppers, type KnownShopper } from '../shoppers/ids.ts';
import { readCredits } from './credits.ts';
import { Doings } from './doings.ts';
import { type Inquiry, readTotals, type Scoring } from './inquiry.ts';
import { readSoonCancelled } from './orders.ts';

const KEYS_PER_LOOKUP = 5000;

export const weighsSales = ({ weights }: Scoring) => PIPELINE_SIGNALS.SALES.some((signal) => weights[signal]);

/** The points that an amount is worth, if it is in stored units and times the window's factors. */
const pointsOf = ({ weights, divisor }: Scoring, signal: Signal, counted: number) =>
  ((weights[signal] ?? 0) * counted) / storedPerUnit(signal) / divisor;

/** Up to `most` of the known shoppers who add to each product's score, or did until they cancelled. */
async function sampleBackers(inquiry: Inquiry, productIds: readonly string[], most: number) {
  const { scoring } = inquiry;
  const samples = new Map(productIds.map((productId) => [productId, new BackerSample(most)]));
  await readCredits(inquiry, productIds, signalsOf(scoring.weights), (signal, fact, stored, factor) => {
    const key = shopperOf(fact);
    if (key === NOBODY || !(scoring.weights[signal] || signal === 'orders')) return;
    const [sample, amount] = [samples.get(fact.productId) as BackerSample, Number(stored)];
    if (signal === 'orders') sample.orders++;
    if (!scoring.weights[signal]) return;
    sample.add(
      key,
      fact.occurredAtMs,
      signal,
      amount / storedPerUnit(signal),
      pointsOf(scoring, signal, amount * factor),
    );
  });
  if (!weighsSales(scoring)) return samples;
  for await (const sale of readSoonCancelled(inquiry, productIds))
    samples.get(sale.productId)?.addSoonCancelled(shopperOf(sale), sale.occurredAtMs);
  return samples;
}

/** Looks up the shoppers of these samples. The function that it gives leaves out the erased, whom no id names. */
async function loadProfiles(inquiry: Inquiry, samples: Iterable<BackerSample>, days: Days) {
  const known = new Map<number, KnownShopper>();
  const doings = new Doings();
  const unread: number[] = [];
  const lookUp = async () => {
    for (const [key, shopper] of await identifyShoppers(inquiry.db, unread.splice(0)))
      known.set(key, shopper);
    await inquiry.pause();
  };
  for (const { backers } of samples) {
    for (const key of backers.keys())
      if (doings.follow(key) && unread.push(key) === KEYS_PER_LOOKUP) await lookUp();
  }
  await lookUp();
  await doings.read(inquiry, days);

  return async ({ backers }: BackerSample): Promise<Profile[]> => {
    const profiles: Profile[] = [];
    for (const backer of backers.values()) {
      const { key, points, amounts, arrivedAtMs, soonCancelled } = backer;
      const shopper = known.get(key);
      if (!shopper) continue;
      const { id, kind, firstSeenMs } = shopper;
      const manner = mannerOf(backer, firstSeenMs, doings.isLoner(key));
      if (
        profiles.push({ key, points, amounts, arrivedAtMs, soonCancelled, id, kind, manner }) %
          KEYS_PER_LOOKUP ===
        0
      )
        await inquiry.pause();
    }
    return profiles;
  };
}

export interface ReadCrowd extends Crowd {
  mayHideHeavyShopper: boolean;
}

/** Each product's crowd, as a sample if it has more than `most` shoppers. Their other doings are looked for in `days`. */
export async function readCrowds(inquiry: Inquiry, productIds: readonly string[], most: number, days: Days) {
  const { ledger, scoring } = inquiry;
  const crowds: ReadCrowd[] = [];
  if (productIds.length === 0) return crowds;
  const samples = await sampleBackers(inquiry, productIds, most);
  const profilesOf = await loadProfiles(inquiry, samples.values(), days);
  const totals = await readTotals(ledger, scoring, {
    signals: signalsOf(scoring.weights),
    productIds: new Set(productIds),
  });
  for (const [productId, sample] of samples) {
    const { sampledShare, orders, soonCancelled } = sample;
    const points = sumOf([...(totals.get(productId) ?? [])], ([signal, sum]) =>
      pointsOf(scoring, signal, Number(sum)),
    );
    const mayHideHeavyShopper = sample.mayHideOneWhoMade(points);
    crowds.push({
      productId,
      points,
      shoppers: await profilesOf(sample),
      sampledShare,
      orders,
      soonCancelled,
      mayHideHeavyShopper,
    });
    await inquiry.pause();
  }
  return crowds;
}
