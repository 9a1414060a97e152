import {
  type Crowd,
  compareIds,
  judgeCrowd,
  type Standard,
  signalsOf,
  Usual,
  type Verdict,
} from '@bestboard/ranking';
import type { Days } from '../journal/read.ts';
import type { Ledger } from '../ledger.ts';
import { type ReadCrowd, readCrowds, weighsSales } from './crowds.ts';
import { chooseDaysAround } from './doings.ts';
import { Inquiry, MAX_EVENTS_READ, type Scoring } from './inquiry.ts';
import { listMostOrdered } from './orders.ts';

/** A product whose orders were all cancelled is on no board, so the most ordered of the others are looked at too. */
const MAX_PRODUCTS_OFF_BOARD = 200;
/** Every product is first judged by this many of its shoppers. Those that then look odd are read in full. */
const SAMPLE_SIZE = 400;
/** As many as an exclusion takes. */
const MAX_SHOPPERS_IN_FULL = 100_000;
const MAX_SHOPPERS_OF_ALL_IN_FULL = 300_000;

export interface WiderBoard {
  scoring: Scoring;
  /** It is turned to if the narrower ones leave fewer shoppers than this to compare with. */
  belowWitnesses: number;
  readProductIds(): Promise<string[]>;
}

export interface SuspectQuery {
  scoring: Scoring;
  /** The head of the board. */
  productIds: readonly string[];
  /** Whether the board could list another product. */
  isEligible(productId: string): boolean;
  /** Where else to learn what is usual, the narrowest first. */
  widerBoards: readonly WiderBoard[];
  size: number;
}

export interface Suspect extends Verdict {
  productId: string;
  /** The ring holds only those of its members who are in a sample of the product's shoppers. */
  isSampled: boolean;
}

async function readCandidates(inquiry: Inquiry, { productIds, isEligible }: SuspectQuery, days: Days) {
  const onBoard = new Set(productIds);
  const ordered = weighsSales(inquiry.scoring) ? await listMostOrdered(inquiry) : [];
  const offBoard = ordered
    .filter((id) => !onBoard.has(id) && isEligible(id))
    .slice(0, MAX_PRODUCTS_OFF_BOARD);
  const crowds = await readCrowds(inquiry, [...onBoard, ...offBoard], SAMPLE_SIZE, days);
  return crowds.filter(({ productId, soonCancelled }) => onBoard.has(productId) || soonCancelled > 0);
}

/** What is usual on the board itself, or on the first wider one that has shoppers enough to tell. */
async function learnUsual(inquiry: Inquiry, crowds: readonly Crowd[], query: SuspectQuery, days: Days) {
  const learnFrom = async (witnesses: readonly Crowd[]) => {
    const usual = new Usual();
    for (const crowd of witnesses) {
      usual.learnFrom(crowd);
      await inquiry.pause();
    }
    return usual;
  };
  let usual = await learnFrom(crowds);
  if (crowds.every(({ shoppers }) => shoppers.length === 0)) return usual;
  for (const { scoring, belowWitnesses, readProductIds } of query.widerBoards) {
    if (usual.witnessCount >= belowWitnesses) continue;
    const wider = new Inquiry(inquiry.ledger, inquiry.db, scoring, inquiry.signal);
    if ((await wider.countEvents()) > MAX_EVENTS_READ) break;
    usual = await learnFrom(await readCrowds(wider, await readProductIds(), SAMPLE_SIZE, days));
  }
  return usual;
}

/** Of the crowds that are samples, those worth reading in full, as far as there is room: the oddest first. */
function chooseForFullReading(crowds: readonly ReadCrowd[], suspects: ReadonlyMap<string, Suspect>) {
  const suspicionOf = ({ productId }: Crowd) => suspects.get(productId)?.suspicion ?? 0;
  let room = MAX_SHOPPERS_OF_ALL_IN_FULL;
  return crowds
    .filter((crowd) => crowd.sampledShare < 1 && (suspects.has(crowd.productId) || crowd.mayHideHeavyShopper))
    .sort((a, b) => suspicionOf(b) - suspicionOf(a))
    .filter(({ shoppers, sampledShare }) => {
      const size = Math.min(shoppers.length / sampledShare, MAX_SHOPPERS_IN_FULL);
      if (size > room) return false;
      room -= size;
      return true;
    });
}

/** The products of a board whose shoppers are least like the others', the most suspect first. */
export async function findSuspects(ledger: Ledger, query: SuspectQuery, signal?: AbortSignal) {
  const { scoring, size } = query;
  const inquiry = new Inquiry(ledger, ledger.db, scoring, signal);
  await inquiry.refuseIfTooLarge();
  const days = await chooseDaysAround(inquiry);
  const crowds = await readCandidates(inquiry, query, days);
  const standard: Standard = {
    usual: await learnUsual(inquiry, crowds, query, days),
    signals: signalsOf(scoring.weights).filter((name) => (scoring.weights[name] ?? 0) > 0),
    calendar: ledger.calendar,
    days,
  };
  const suspects = new Map<string, Suspect>();
  const judge = async (some: readonly Crowd[]) => {
    for (const crowd of some) {
      const [{ productId, sampledShare }, verdict] = [crowd, judgeCrowd(crowd, standard)];
      if (verdict) suspects.set(productId, { ...verdict, productId, isSampled: sampledShare < 1 });
      else suspects.delete(productId);
      await inquiry.pause();
    }
  };
  await judge(crowds);
  const odd = chooseForFullReading(crowds, suspects).map(({ productId }) => productId);
  await judge(await readCrowds(inquiry, odd, MAX_SHOPPERS_IN_FULL, days));

  const list = [...suspects.values()]
    .filter(({ ring }) => ring.length > 0)
    .sort((a, b) => b.suspicion - a.suspicion || compareIds(a.productId, b.productId));
  return { list: list.slice(0, size), count: list.length, judgedCount: crowds.length };
}
