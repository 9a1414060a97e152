import type { RejectList, Status } from '@bestboard/api';
import { useReply } from '../api/hooks.ts';
import { useShop } from '../shell/shop.ts';
import { Figure, Heading, Section, Table } from '../ui/layout.tsx';
import { ShopText } from '../ui/product.tsx';
import { Loaded } from '../ui/states.tsx';
import { facetWord, number } from '../ui/words.ts';
import { RateChart } from './rate-chart.tsx';

const STATE_WORDS = { up: 'Up', down: 'Down', unused: 'Not used' };

function Health({ status: { dependencies, pipelines, eventRate } }: { status: Status }) {
  const rate = eventRate.perSecond.at(-1);
  return (
    <>
      <dl className="figures ruled">
        <Figure title="Events a second">{rate === undefined ? 'Unknown' : number(rate)}</Figure>
        {pipelines.map(({ name, lagSeconds }) => (
          <Figure key={name} title={`${facetWord(name)} lag`}>
            {lagSeconds === null ? 'Unknown' : `${number(lagSeconds)} s`}
          </Figure>
        ))}
      </dl>
      <div className="wide-and-narrow">
        <RateChart {...eventRate} />
        <Section title="Dependencies">
          <ul className="dependencies">
            {dependencies.map(({ name, state, detail }) => (
              <li key={name}>
                {name} <span className={`dependency ${state}`}>{STATE_WORDS[state]}</span>
                {detail && <p className="muted">{detail}</p>}
              </li>
            ))}
          </ul>
        </Section>
      </div>
    </>
  );
}

function Rejects({ rejects }: RejectList) {
  const { moment } = useShop();
  if (rejects.length === 0) return <p className="muted">No event has been rejected.</p>;
  return (
    <Table holds="text" columns={['When', 'From', 'Reason']}>
      {rejects.map(({ at, source, place, reason }, index) => (
        <tr key={index}>
          <td>{moment(at)}</td>
          <td>
            {source} <span className="muted">{place}</span>
          </td>
          <td>
            <ShopText>{reason}</ShopText>
          </td>
        </tr>
      ))}
    </Table>
  );
}

export default function OperationsView() {
  const status = useReply<Status>('/admin/status', { everyMs: 2000 });
  const rejects = useReply<RejectList>('/admin/rejects', { everyMs: 5000 });
  return (
    <>
      <Heading title="Operations">What is coming in, and how far the boards are behind it.</Heading>
      <Loaded reply={status}>{(data) => <Health status={data} />}</Loaded>
      <Section title="Recent rejects" note={`Times are in ${useShop().timeZone}`}>
        <Loaded reply={rejects}>{(data) => <Rejects {...data} />}</Loaded>
      </Section>
    </>
  );
}
