import type { Status } from '@bestboard/api';
import { Area, AreaChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import { AXIS, GRID, TOOLTIP } from '../ui/chart-style.ts';
import { Section } from '../ui/layout.tsx';
import { compact, number } from '../ui/words.ts';

export function RateChart({ stepSeconds, perSecond }: Status['eventRate']) {
  const steps = perSecond.map((rate, at) => ({
    rate,
    secondsAgo: (perSecond.length - 1 - at) * stepSeconds,
  }));
  return (
    <Section title="Event rate" note="Accepted events a second">
      <AreaChart responsive className="chart" aria-label="Event rate" data={steps}>
        <CartesianGrid {...GRID} />
        <XAxis
          {...AXIS}
          dataKey="secondsAgo"
          ticks={steps.map(({ secondsAgo }) => secondsAgo).filter((seconds) => seconds % 60 === 0)}
          tickFormatter={(seconds) => (seconds ? `−${seconds / 60} min` : 'Now')}
        />
        <YAxis {...AXIS} width={44} tickFormatter={compact} />
        <Tooltip
          {...TOOLTIP}
          labelFormatter={(seconds) => `${seconds} s ago`}
          formatter={(rate) => number(Number(rate))}
        />
        <Area
          dataKey="rate"
          name="Events a second"
          stroke="var(--ink)"
          strokeWidth={1.5}
          fill="var(--rule)"
          isAnimationActive={false}
        />
      </AreaChart>
    </Section>
  );
}
