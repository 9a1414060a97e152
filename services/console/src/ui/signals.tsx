import type { AdminEntry } from '@bestboard/api';
import { percent } from './words.ts';

export type Signal = keyof AdminEntry['signals'];
export type Weights = AdminEntry['shares'];

export const SIGNAL_WORDS: Record<Signal, string> = {
  views: 'Views',
  viewers: 'Viewers',
  carts: 'Carts',
  likes: 'Likes',
  orders: 'Orders',
  buyers: 'Buyers',
  units: 'Units',
  revenue: 'Revenue',
  logRevenue: 'Log revenue',
};

export const SIGNALS = Object.keys(SIGNAL_WORDS) as Signal[];
export const signalsIn = (weights: Weights) => SIGNALS.filter((signal) => weights[signal]);
export const colourOf = (signal: Signal) => `var(--signal-${signal})`;

export function SignalName({ signal }: { signal: Signal }) {
  return (
    <span className="signal">
      <i style={{ background: colourOf(signal) }} />
      {SIGNAL_WORDS[signal]}
    </span>
  );
}

export function ShareBar({ shares }: { shares: Weights }) {
  const signals = signalsIn(shares);
  const words = signals.map((signal) => `${SIGNAL_WORDS[signal]} ${percent(shares[signal] ?? 0)}`).join(', ');
  return (
    <span className="share-bar" role="img" aria-label={words} title={words}>
      {signals.map((signal) => (
        <i
          key={signal}
          style={{ flexGrow: Math.max(shares[signal] ?? 0, 0), background: colourOf(signal) }}
        />
      ))}
    </span>
  );
}
