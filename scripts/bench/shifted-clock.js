// Preloaded into bestboard's processes, so that a benchmark chooses the time of day and can bring on midnight.
import { isMainThread } from 'node:worker_threads';

const realNow = Date.now;
let offsetMs = Number(process.env.CLOCK_OFFSET_MS);
Date.now = () => realNow() + offsetMs;

const threads = new BroadcastChannel('shifted-clock');
threads.onmessage = ({ data }) => {
  offsetMs = data;
};
threads.unref();

process.on('message', (newOffsetMs) => {
  offsetMs = newOffsetMs;
  process.env.CLOCK_OFFSET_MS = String(offsetMs);
  threads.postMessage(offsetMs);
  process.send('shifted');
});
// A server must not outlive a benchmark that was killed, nor be kept alive by listening to it.
process.on('disconnect', () => process.kill(process.pid));
if (isMainThread) process.channel?.unref();
