import type { Explanation } from '@bestboard/api';
import { Section, Table } from '../ui/layout.tsx';
import { SignalName } from '../ui/signals.tsx';
import { number, percent } from '../ui/words.ts';

export function ScoreTable({ explanation: { signals, trend } }: { explanation: Explanation }) {
  const isAdjusted = signals.some(({ count, counted }) => count !== counted);
  return (
    <Section title="Why this score">
      <Table columns={['Signal', 'Count', ...(isAdjusted ? ['Counted'] : []), 'Weight', 'Points', 'Share']}>
        {signals.map(({ signal, count, counted, weight, points, share }) => (
          <tr key={signal} className={weight ? undefined : 'muted'}>
            <th scope="row">
              <SignalName signal={signal} />
            </th>
            <td>{number(count)}</td>
            {isAdjusted && <td>{number(counted)}</td>}
            <td>{weight ? `× ${weight}` : '–'}</td>
            <td>{weight ? number(points) : '–'}</td>
            <td>{weight ? percent(share) : '–'}</td>
          </tr>
        ))}
      </Table>
      {isAdjusted && <p className="footnote">Counted is the count with carry-over and decay.</p>}
      {trend && (
        <p className="footnote">
          The score says how surely {number(trend.points)} points are a rise on the{' '}
          {number(trend.pointsBefore)} of the period before.
        </p>
      )}
    </Section>
  );
}
