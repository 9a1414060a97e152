import { DAY_MS, MINUTE_MS, type ShopEvent } from '@bestboard/ranking';
import { randomPoisson } from 'd3-random';
import { PRODUCTS } from './catalogue.ts';
import { cheatingAround } from './cheat.ts';
import { demandAt } from './demand.ts';
import { eventsOfLook } from './look.ts';
import { pickWeighted, seeded } from './random.ts';
import { AUDIENCES, pickMember } from './shoppers.ts';

const SLOT_MS = 15 * MINUTE_MS;

function eventsInSlot(slot: number): ShopEvent[] {
  const random = seeded(`traffic ${slot}`);
  const poisson = randomPoisson.source(random);
  const dailyViewsOf = demandAt(slot * SLOT_MS);
  return PRODUCTS.flatMap((product) =>
    Array.from({ length: poisson((dailyViewsOf(product) * SLOT_MS) / DAY_MS)() }, (_, index) => {
      const audience = pickWeighted(random, AUDIENCES, product.tastes);
      return eventsOfLook(random, {
        id: `${slot}-${product.productId}-${index}`,
        atMs: Math.floor((slot + random()) * SLOT_MS),
        product,
        audience,
        viewer: {},
        customer: { userId: pickMember(random, audience) },
      });
    }).flat(),
  );
}

/**
 * What happens in the shop from `fromMs` up to `untilMs`. It depends on the time alone, ids included, so
 * history and live traffic are one stream, and a stretch that is sent twice counts once.
 */
export function trafficBetween(fromMs: number, untilMs: number): ShopEvent[] {
  const events = cheatingAround(fromMs, untilMs);
  for (let slot = Math.floor(fromMs / SLOT_MS); slot * SLOT_MS < untilMs; slot++)
    events.push(...eventsInSlot(slot));
  return events.filter(({ occurredAtMs }) => occurredAtMs >= fromMs && occurredAtMs < untilMs);
}
