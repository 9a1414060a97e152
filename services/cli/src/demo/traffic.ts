import { trafficBetween } from '@bestboard/demo-shop';
import { recordEvents } from '@bestboard/ledger';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@bestboard/ranking';
import { startLoop } from '@bestboard/runtime';
import type { Shop } from '../shop/shop.ts';
import { readSentUntilMs, saveSentUntilMs } from './progress.ts';
import type { Send } from './senders.ts';

/** Shorter than event ids are remembered, so that nothing is sent again after its id was forgotten. */
const HISTORY_MS = 31 * DAY_MS;
/** Boards open with this much: today, and the day that trends and movement compare it with. */
const RECENT_MS = 2 * DAY_MS;
const HISTORY_STEP_MS = 6 * HOUR_MS;
const LIVE_STEP_MS = 1000;

/** Records the recent past at once. The function it gives starts the older history and the live traffic. */
export async function prepareTraffic(shop: Shop, stop: AbortSignal): Promise<(send: Send) => void> {
  const { clock, log } = shop.context;
  let liveFromMs = clock();
  // History is missing between these two, and is recorded newest first.
  let gapFromMs = Math.max(await readSentUntilMs(shop), liveFromMs - HISTORY_MS);
  let gapUntilMs = liveFromMs;
  let savedUntilMs = 0;

  const narrowGap = async () => {
    const fromMs = Math.max(gapFromMs, gapUntilMs - HISTORY_STEP_MS);
    await recordEvents(shop.ledger, trafficBetween(fromMs, gapUntilMs));
    gapUntilMs = fromMs;
  };
  while (gapUntilMs > Math.max(gapFromMs, liveFromMs - RECENT_MS)) {
    stop.throwIfAborted();
    await narrowGap();
  }

  return (send) => {
    const loop = startLoop('demo traffic', LIVE_STEP_MS, log, async () => {
      const nowMs = clock();
      if (nowMs - liveFromMs > HOUR_MS) {
        // The computer has slept.
        gapFromMs = Math.max(gapUntilMs > gapFromMs ? gapFromMs : liveFromMs, nowMs - HISTORY_MS);
        gapUntilMs = nowMs;
      } else {
        await send(trafficBetween(liveFromMs, nowMs));
      }
      liveFromMs = nowMs;

      if (gapUntilMs > gapFromMs) {
        await narrowGap();
        loop.wake();
      } else if (nowMs - savedUntilMs >= MINUTE_MS) {
        await saveSentUntilMs(shop, nowMs);
        savedUntilMs = nowMs;
      }
    });
    shop.onClose(() => loop.stop());
  };
}
