import type { RankingList } from '@bestboard/api';
import { useState } from 'react';
import { useReply } from '../api/hooks.ts';
import { BoardToolbar } from '../board/pickers.tsx';
import { useBoard } from '../board/use-board.ts';
import { useAddress } from '../shell/address.ts';
import { Select } from '../ui/controls.tsx';
import { Heading } from '../ui/layout.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Column, useScoredBoard } from './column.tsx';
import { fromPayload, toPayload } from './weights.ts';
import { WeightsPanel } from './weights-panel.tsx';

/** No algorithm's name can hold these signs. */
const OWN = '*';
const NONE = '.';
const LABELS = ['Baseline', 'Second', 'Third'];

function Lab({ ranking }: { ranking: RankingList['rankings'][number] }) {
  const [{ compare, weights = '' }, changeAddress] = useAddress();
  const [pointedAt, setPointedAt] = useState<string>();
  const { algorithms, defaultAlgorithm, flag } = ranking;
  const names = [
    ...new Set([defaultAlgorithm, ...Object.keys(algorithms), ...(flag.split ?? []).map(({ name }) => name)]),
  ];
  const own = fromPayload(weights) ?? Object.values(algorithms).at(-1) ?? { weights: {} };
  const given = compare?.split(',') ?? [...names.slice(0, 2), OWN];
  const chosen = LABELS.map((_, at) => given[at] || NONE);
  const choiceOf = (name = defaultAlgorithm) =>
    name === OWN ? { payload: toPayload(own) } : { algorithm: name };
  const baseline = useScoredBoard(choiceOf(chosen[0]));
  const options = [...names.map((name) => [name, name] as const), [OWN, 'Your weights'] as const];

  return (
    <>
      <WeightsPanel
        algorithm={own}
        presets={algorithms}
        flag={flag}
        onChange={(algorithm) => {
          const shown = chosen.includes(OWN) ? compare : chosen.with(-1, OWN).join();
          changeAddress({ weights: toPayload(algorithm), compare: shown }, { replace: true });
        }}
      />
      <div className="columns">
        {LABELS.map((label, at) => {
          const name = chosen[at] ?? NONE;
          return (
            <section key={label} aria-label={label} className="column">
              <Select
                label={label}
                value={name}
                options={at === 0 ? options : [...options, [NONE, 'None']]}
                onChange={(next) => changeAddress({ compare: chosen.with(at, next).join() })}
              />
              {name !== NONE && (
                <Column
                  choice={choiceOf(name)}
                  baseline={at > 0 ? baseline.data : undefined}
                  pointedAt={pointedAt}
                  onPoint={setPointedAt}
                />
              )}
            </section>
          );
        })}
      </div>
    </>
  );
}

export default function LabView() {
  const { board } = useBoard();
  const reply = useReply<RankingList>('/admin/algorithms', { everyMs: 10_000 });
  return (
    <>
      <Heading title="Algorithm lab">
        Compare algorithms on real history. Nothing here reaches shoppers.
      </Heading>
      <BoardToolbar />
      <Loaded reply={reply}>
        {({ rankings }) => {
          const ranking = rankings.find(({ name }) => name === board.ranking);
          return ranking ? (
            <Lab key={ranking.name} ranking={ranking} />
          ) : (
            <Empty title="There is no such ranking" />
          );
        }}
      </Loaded>
    </>
  );
}
