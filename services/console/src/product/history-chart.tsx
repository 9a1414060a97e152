import type { Explanation } from '@bestboard/api';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { useBoard } from '../board/use-board.ts';
import { useShop } from '../shell/shop.ts';
import { AXIS, GRID, TOOLTIP } from '../ui/chart-style.ts';
import { Section } from '../ui/layout.tsx';
import { colourOf, SIGNAL_WORDS, SignalName, signalsIn } from '../ui/signals.tsx';
import { compact, number } from '../ui/words.ts';

export function HistoryChart({ explanation: { history, algorithm } }: { explanation: Explanation }) {
  const shop = useShop();
  const { period } = useBoard().board;
  const timeWords = period === 'HOURLY' || period === 'DAILY' ? shop.clock : shop.day;
  const signals = signalsIn(algorithm.weights);
  const buckets = history.map((bucket) => ({
    from: bucket.from,
    ...Object.fromEntries(
      signals.map((each) => [each, bucket.signals[each] * (algorithm.weights[each] ?? 0)]),
    ),
  }));
  const legend = (
    <span className="legend">
      {signals.map((signal) => (
        <SignalName key={signal} signal={signal} />
      ))}
    </span>
  );
  return (
    <Section title="Points over time" note={legend}>
      {history.some(({ points }) => points !== 0) ? (
        <BarChart
          responsive
          className="chart"
          aria-label="Points over time"
          data={buckets}
          stackOffset="sign"
        >
          <CartesianGrid {...GRID} />
          <XAxis
            {...AXIS}
            dataKey="from"
            tickFormatter={(from) => timeWords(from)}
            minTickGap={32}
            interval="equidistantPreserveStart"
          />
          <YAxis {...AXIS} width={44} tickFormatter={compact} />
          <Tooltip
            {...TOOLTIP}
            labelFormatter={(from) => shop.moment(String(from))}
            formatter={(points) => number(Number(points))}
          />
          {signals.map((signal) => (
            <Bar
              key={signal}
              dataKey={signal}
              name={SIGNAL_WORDS[signal]}
              stackId="points"
              fill={colourOf(signal)}
              maxBarSize={44}
              isAnimationActive={false}
            />
          ))}
        </BarChart>
      ) : (
        <p className="muted">It earned no points in this period.</p>
      )}
    </Section>
  );
}
