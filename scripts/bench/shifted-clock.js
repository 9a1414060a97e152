// Preloaded into bestboard's processes, so that a benchmark chooses the time of day and can bring on midnight.
const realNow = Date.now;
let offsetMs = Number(process.env.CLOCK_OFFSET_MS);
Date.now = () => realNow() + offsetMs;

process.on('message', (newOffsetMs) => {
  offsetMs = newOffsetMs;
  process.send('shifted');
});
// A server must not outlive a benchmark that was killed, nor be kept alive by listening to it.
process.on('disconnect', () => process.kill(process.pid));
process.channel?.unref();
