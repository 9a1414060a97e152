export const AXIS = {
  tickLine: false,
  axisLine: false,
  tick: { fill: 'var(--muted)', fontSize: 12 },
} as const;

export const GRID = { vertical: false, stroke: 'var(--rule)' } as const;

export const TOOLTIP = {
  isAnimationActive: false,
  separator: ': ',
  cursor: { fill: 'var(--wash)', stroke: 'var(--rule)' },
  contentStyle: { border: '1px solid var(--rule)', fontSize: 13 },
  itemStyle: { color: 'var(--ink)', padding: 0 },
} as const;
