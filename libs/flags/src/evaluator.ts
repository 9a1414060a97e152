import { EventEmitter } from 'node:events';
import type { Shopper } from '@bestboard/ranking';
import { describeError, type Logger } from '@bestboard/runtime';
import { Unleash, type UnleashConfig, UnleashEvents } from 'unleash-client';
import type { Choice } from './choice.ts';
import type { Flag, FlagDocument } from './document.ts';
import type { Plan } from './plan.ts';
import { SESSION_FIRST } from './rules.ts';

export type FlagFacets = Record<'period' | 'gender' | 'age' | 'category', string>;

/** Stands in for the missing id, so that a parent flag too answers all such requests alike. */
const STRANGER = 'no shopper';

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
    appName: 'bestboard',
    url: 'unused:',
    repository: repository as unknown as UnleashConfig['repository'],
    disableAutoStart: true,
    disableMetrics: true,
    skipInstanceCountWarning: true,
  });
  unleash.on(UnleashEvents.Error, (error) => log.warn({ cause: describeError(error) }, 'A flag is faulty'));
  repository.emit(UnleashEvents.Ready);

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
      const { payload } = unleash.getVariant((id ? evaluated.shoppers : evaluated.strangers).name, {
        userId,
        sessionId: id ? sessionId : STRANGER,
        [SESSION_FIRST]: id || STRANGER,
        properties: facets,
      });
      return (payload && choices[Number(payload.value)]) ?? fallback;
    },
    close: () => unleash.destroy(),
  };
}
