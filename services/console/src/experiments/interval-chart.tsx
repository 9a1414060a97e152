import type { VariantReport } from '@bestboard/api';
import { ErrorBar, ReferenceLine, Scatter, ScatterChart, XAxis, YAxis } from 'recharts';
import { AXIS } from '../ui/chart-style.ts';

interface IntervalChartProps {
  title: string;
  metric: 'conversion' | 'revenuePerShopper' | 'viewsPerShopper';
  variants: VariantReport[];
  format: (difference: number) => string;
}

function colourOf({ low, high }: { low: number; high: number }): string {
  if (low > 0) return 'var(--good)';
  return high < 0 ? 'var(--bad)' : 'var(--ink)';
}

/** Each variant's interval on one scale, with zero in the middle. */
export function IntervalChart({ title, metric, variants, format }: IntervalChartProps) {
  const signed = (value: number) => `${value < 0 ? '−' : '+'}${format(Math.abs(value))}`;
  const ends = variants.flatMap(({ [metric]: { difference } }) =>
    difference ? [-difference.low, difference.high] : [],
  );
  const reach = Number((Math.max(0, ...ends) * 1.1).toPrecision(2)) || 1;
  return (
    <figure className="interval">
      <figcaption>{title}</figcaption>
      {variants.map(({ name, [metric]: { difference } }) => {
        if (!difference)
          return (
            <p key={name} className="muted">
              {name}: too little data so far.
            </p>
          );
        const { estimate, low, high } = difference;
        const colour = colourOf(difference);
        return (
          <div key={name}>
            <p>
              <strong>{signed(estimate)}</strong> with {name}
            </p>
            <p className="muted">
              {signed(low)} to {signed(high)}
            </p>
            <ScatterChart
              responsive
              className="chart"
              accessibilityLayer={false}
              margin={{ top: 8, left: 8, right: 8 }}
            >
              <XAxis
                {...AXIS}
                axisLine={{ stroke: 'var(--rule)' }}
                type="number"
                dataKey="estimate"
                domain={[-reach, reach]}
                ticks={[-reach, 0, reach]}
                interval="preserveStartEnd"
                tickFormatter={(value) => (value ? signed(value) : '0')}
              />
              <YAxis hide type="number" dataKey="row" domain={[-1, 1]} />
              <ReferenceLine x={0} stroke="var(--muted)" strokeDasharray="2 3" />
              <Scatter
                data={[{ row: 0, estimate, spread: [estimate - low, high - estimate] }]}
                fill={colour}
                isAnimationActive={false}
              >
                <ErrorBar
                  dataKey="spread"
                  direction="x"
                  stroke={colour}
                  strokeWidth={2}
                  width={6}
                  isAnimationActive={false}
                />
              </Scatter>
            </ScatterChart>
          </div>
        );
      })}
    </figure>
  );
}
