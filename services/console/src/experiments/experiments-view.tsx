import type { ExperimentList, ExperimentReport, RankingList } from '@bestboard/api';
import { Link } from 'wouter';
import { useReply } from '../api/hooks.ts';
import { toSearch } from '../api/request.ts';
import { useFacetChoices } from '../board/pickers.tsx';
import { useBoard } from '../board/use-board.ts';
import { useAddress } from '../shell/address.ts';
import { useShop } from '../shell/shop.ts';
import { Select, Tabs } from '../ui/controls.tsx';
import { Heading, Section } from '../ui/layout.tsx';
import { Empty, Loaded, Notice } from '../ui/states.tsx';
import { percent, sentence } from '../ui/words.ts';
import { type Flag, FlagLink } from './flag-link.tsx';
import { Report } from './report.tsx';

const REFRESH_MS = 5000;

function LiveSplit({ flag, ranking }: { flag: Flag; ranking: string }) {
  const state = (
    <>
      <code>{flag.name}</code> is {flag.state}
      {!flag.url && ' in the flags file'}
    </>
  );
  return (
    <Section title="Live split" note={state}>
      {flag.problems.map((problem) => (
        <Notice key={problem}>{sentence(problem)}</Notice>
      ))}
      {flag.split ? (
        <ul className="split">
          {flag.split.map(({ name, share }) => (
            <li key={name} style={{ flexGrow: share }}>
              {name} <b>{percent(share)}</b>
            </li>
          ))}
        </ul>
      ) : (
        <p className="muted">Shoppers are not being split.</p>
      )}
      <div className="toolbar footnote">
        {flag.url && <FlagLink flag={flag} />}
        <Link className="button" href={`/console/shopper${toSearch({ ranking })}`}>
          See the page as a shopper
        </Link>
      </div>
    </Section>
  );
}

function ExperimentPicker({ ranking }: { ranking: string }) {
  const { moment } = useShop();
  const [{ experiment = '' }, changeAddress] = useAddress();
  const { data } = useReply<ExperimentList>('/admin/experiments', { everyMs: 30_000 });
  const earlier = data?.list.filter((each) => each.ranking === ranking).slice(1) ?? [];
  if (earlier.length === 0) return null;
  return (
    <div className="toolbar inline">
      <Select
        label="Experiment"
        value={experiment}
        options={[
          ['', 'The latest'],
          ...earlier.map(({ id, startedAt }) => [`${id}`, `From ${moment(startedAt)}`] as const),
        ]}
        onChange={(id) => changeAddress({ experiment: id })}
      />
    </div>
  );
}

export default function ExperimentsView() {
  const { ranking } = useBoard().board;
  const [{ experiment }] = useAddress();
  const rankings = useReply<RankingList>('/admin/algorithms', { everyMs: REFRESH_MS });
  const reply = useReply<ExperimentReport>(`/admin/experiments/${encodeURIComponent(ranking)}`, {
    query: { id: experiment },
    everyMs: REFRESH_MS,
  });
  const described = rankings.data?.rankings.find(({ name }) => name === ranking);
  const names = Object.keys(described?.algorithms ?? {});
  return (
    <>
      <Heading title="Experiments">Which algorithm turns more shoppers into buyers.</Heading>
      <div className="tab-bar">
        <Tabs look="tabs" {...useFacetChoices().ranking} />
        <ExperimentPicker ranking={ranking} />
      </div>
      <Loaded reply={reply}>
        {(report) =>
          report.status === 'none' ? (
            <Empty title="No experiment has run on this ranking">
              One starts when its flag splits shoppers between two variants
              {names.length > 1 ? (
                <>
                  :{' '}
                  <code>
                    bestboard flags split {ranking} {names[0]}=50 {names[1]}=50
                  </code>
                </>
              ) : (
                '.'
              )}
            </Empty>
          ) : (
            <Report report={report} />
          )
        }
      </Loaded>
      {described && <LiveSplit flag={described.flag} ranking={ranking} />}
    </>
  );
}
