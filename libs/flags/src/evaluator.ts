import { EventEmitter } from 'node:events';
import type { Shopper } from '@bestboard/ranking';
import { describeError, type Logger } from '@bestboard/runtime';
import { Unleash, type UnleashConfig, type Context as UnleashContext, UnleashEvents } from 'unleash-client';
import type Engine from 'unleash-client/lib/client.js';
import type { FeatureInterface } from 'unleash-client/lib/feature.js';
import type { Choice } from './choice.ts';
import type { Flag, FlagDocument } from './document.ts';
import type { Plan } from './plan.ts';
import type { SESSION_FIRST } from './rules.ts';

export type FlagFacets = Record<'period' | 'gender' | 'age' | 'category', string>;

/** Stands in for the missing id, so that a parent flag too answers all such requests alike. */
const STRANGER = 'no shopper';
export const APP_NAME = 'bestboard';
const never = () => false;

/**
 * unleash-client, evaluating the flags it is handed. Its own poller is not used: it stops for good at
 * the first 401, and stays slow for a minute after an outage.
 */
export function createEvaluator(log: Logger) {
  let flags = new Map<string, Flag>();
  let segments = new Map<number, unknown>();
  const repository = Object.assign(new EventEmitter(), {
    getToggle: (name: string) => flags.get(name),
    getSegment: (id: number) => segments.get(id),
    stop() {},
  });
  const unleash = new Unleash({
    appName: APP_NAME,
    url: 'unused:',
    repository: repository as unknown as UnleashConfig['repository'],
    disableAutoStart: true,
    disableMetrics: true,
    skipInstanceCountWarning: true,
  });
  unleash.on(UnleashEvents.Error, (error) => log.warn({ cause: describeError(error) }, 'A flag is faulty'));
  // The engine behind `unleash.getVariant`, which spends three quarters of its time copying objects.
  const { client: engine } = unleash as unknown as { client: Engine };

  return {
    load(document: FlagDocument, plans: Plan[]) {
      const prepared = plans.flatMap(({ evaluated }) => (evaluated ? Object.values(evaluated) : []));
      flags = new Map([...document.features, ...prepared].map((flag) => [flag.name, flag]));
      segments = new Map(document.segments.map((segment) => [segment.id, segment]));
    },
    choose(
      { evaluated, choices, fallback }: Plan,
      { userId, sessionId }: Shopper,
      facets: FlagFacets,
    ): Choice {
      if (!evaluated) return fallback;
      const id = sessionId || userId;
      const flag = id ? evaluated.shoppers : evaluated.strangers;
      const context = {
        appName: APP_NAME,
        userId,
        sessionId: id ? sessionId : STRANGER,
        sessionIdElseUserId: id || STRANGER,
        properties: facets,
      } satisfies UnleashContext & Record<typeof SESSION_FIRST, string>;
      const result = engine.isFeatureEnabled(flag as FeatureInterface, context, never);
      if (!result.enabled) return fallback;
      const { payload } = result.variant ?? engine.getVariant(flag.name, context);
      return (payload && choices[Number(payload.value)]) ?? fallback;
    },
    close: () => unleash.destroy(),
  };
}
