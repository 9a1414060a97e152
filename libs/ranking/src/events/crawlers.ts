import { isbot } from 'isbot';
import { LRUCache } from 'lru-cache';

/** isbot also flags HTTP libraries and apps' web views, which carry real shoppers. So the agent must say what it is. */
const SELF_DECLARED = /bot|crawl|spider|slurp|scrape|headless|lighthouse|google|external|https?:\/\//i;
/** An app's own name may hold any word, as in Talbots. */
const APP_LIBRARY = /okhttp|cfnetwork|dalvik|alamofire|\bScale\/\d/i;
const MAX_AGENT_CHARS = 500;

const verdicts = new LRUCache<string, boolean>({
  max: 5000,
  memoMethod: (agent) => SELF_DECLARED.test(agent) && !APP_LIBRARY.test(agent) && isbot(agent),
});

/** Whether an event's `isBot` or `userAgent` says that no person made it. */
export function isCrawler(isBot: unknown, userAgent: unknown): boolean {
  if (typeof isBot === 'string' ? /^(?:true|1)$/i.test(isBot) : isBot === true || isBot === 1) return true;
  return typeof userAgent === 'string' && verdicts.memo(userAgent.slice(0, MAX_AGENT_CHARS));
}
