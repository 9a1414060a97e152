import { expect, test } from 'vitest';
import { during, postgresOf, startRole } from './support/faults.ts';
import { metricOf } from './support/metric.ts';
import { apiAt, runCli, shopEnvironment, views } from './support/shop.ts';

test('two processes of each role share a shop, and the second ranker takes over', async () => {
  const environment = shopEnvironment();
  const [ingests, rankers, bffs] = await Promise.all(
    ['ingest', 'ranker', 'bff'].map((role) =>
      Promise.all([role, role].map((each) => startRole(each, environment))),
    ),
  );
  const leaders = async () => (await Promise.all(rankers.map((ranker) => ranker.isLeading()))).map(Number);
  let sent = 0;
  const sendToBoth = async () => {
    const events = views(`p${sent++ % 7}`, 10);
    const receipts = await Promise.all(ingests.map(({ url }) => apiAt(url).send(events)));
    expect(receipts[0].accepted + receipts[1].accepted).toBe(10);
  };
  const expectAllCounted = async () => {
    for (const { url } of bffs)
      expect((await apiAt(url).scores()).reduce((sum, [, score]) => sum + score, 0)).toBe(sent);
  };

  for (const signal of ['SIGKILL', 'SIGTERM']) {
    await expect.poll(async () => (await leaders()).sort()).toEqual([0, 1]);
    await sendToBoth();
    await expectAllCounted();
    const [standby, leader] = (await leaders())[0] ? rankers.toReversed() : rankers;
    const takeOver = leader.end(signal).then(() => expect.poll(() => standby.isLeading()).toBe(true));
    await during(takeOver, sendToBoth);
    await expectAllCounted();
    await leader.start();
  }
  expect(await runCli(environment, 'verify')).toMatchObject({ code: 0 });
});

test('SIGTERM refuses new connections, answers the requests in progress and exits 0', async () => {
  const environment = shopEnvironment();
  const ingest = await startRole('ingest', environment);
  const api = apiAt(ingest.url);
  const postgres = await postgresOf(environment);
  await postgres.query('begin; select from ledger_head for update');
  const receipt = api.send(views('a', 30));
  await expect.poll(() => metricOf(api, 'bestboard_queued_events')).toBe(30);

  const exitCode = ingest.end('SIGTERM');
  await expect
    .poll(() =>
      fetch(`${api.url}/healthz`).then(
        () => 'open',
        () => 'closed',
      ),
    )
    .toBe('closed');
  await postgres.query('commit');

  expect((await receipt).accepted).toBe(30);
  expect(await exitCode).toBe(0);
  expect((await postgres.query('select from event_ids')).rowCount).toBe(30);
});
