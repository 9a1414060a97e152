import type { RankingList } from '@bestboard/api';
import { useRef, useState } from 'react';
import { useDebouncedCallback } from 'use-debounce';
import { FlagLink } from '../experiments/flag-link.tsx';
import { Select } from '../ui/controls.tsx';
import { SIGNAL_WORDS, SIGNALS, type Signal, SignalName } from '../ui/signals.tsx';
import { type Algorithm, nearestStop, toPayload, WEIGHT_STOPS } from './weights.ts';

const SETTLE_MS = 250;
const HALF_LIVES_HOURS = [1, 3, 6, 12, 24, 72, 168];

function Slider({
  signal,
  weight,
  onChange,
}: {
  signal: Signal;
  weight: number;
  onChange: (to: number) => void;
}) {
  // "0.0" is on its way to a number, and must not be rewritten under the typist's hands.
  const [typed, setTyped] = useState<string>();
  return (
    <div className="slider">
      <SignalName signal={signal} />
      <input
        type="number"
        step="any"
        aria-label={`${SIGNAL_WORDS[signal]} weight`}
        value={typed ?? weight}
        onBlur={() => setTyped(undefined)}
        onChange={({ target }) => {
          setTyped(target.value);
          onChange(target.valueAsNumber || 0);
        }}
      />
      <input
        type="range"
        aria-label={SIGNAL_WORDS[signal]}
        aria-valuetext={String(weight)}
        max={WEIGHT_STOPS.length - 1}
        value={nearestStop(weight)}
        onChange={({ target }) => {
          setTyped(undefined);
          onChange(WEIGHT_STOPS[target.valueAsNumber] ?? 0);
        }}
      />
    </div>
  );
}

function Payload({ payload }: { payload: string }) {
  const code = useRef<HTMLElement>(null);
  const [outcome, setOutcome] = useState<{ payload: string; words: string }>();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(payload);
      setOutcome({ payload, words: 'Copied' });
    } catch {
      // Browsers keep the clipboard from pages that are not served over HTTPS.
      if (code.current) getSelection()?.selectAllChildren(code.current);
      setOutcome({ payload, words: 'Selected: copy it now' });
    }
  };
  return (
    <>
      <code ref={code}>{payload}</code>
      <button type="button" className="button primary" onClick={copy} aria-live="polite">
        {outcome?.payload === payload ? outcome.words : 'Copy Unleash payload'}
      </button>
    </>
  );
}

interface WeightsPanelProps {
  algorithm: Algorithm;
  presets: Record<string, Algorithm>;
  flag: RankingList['rankings'][number]['flag'];
  /** Called once the sliders have come to rest. */
  onChange: (algorithm: Algorithm) => void;
}

export function WeightsPanel({ algorithm, presets, flag, onChange }: WeightsPanelProps) {
  const [draft, setDraft] = useState<Algorithm>();
  const shown = draft ?? algorithm;
  const settle = useDebouncedCallback((settled: Algorithm) => {
    onChange(settled);
    setDraft(undefined);
  }, SETTLE_MS);
  const edit = (next: Algorithm) => {
    setDraft(next);
    settle(next);
  };
  return (
    <section className="weights" aria-label="Your weights">
      <header>
        <h2>Your weights</h2>
        <span className="muted">Start from</span>
        {Object.entries(presets).map(([name, preset]) => (
          <button key={name} type="button" className="button small" onClick={() => edit(preset)}>
            {name}
          </button>
        ))}
      </header>
      <div className="sliders">
        {SIGNALS.map((signal) => (
          <Slider
            key={signal}
            signal={signal}
            weight={shown.weights[signal] ?? 0}
            onChange={(weight) => edit({ ...shown, weights: { ...shown.weights, [signal]: weight } })}
          />
        ))}
        <Select
          label="Half-life"
          value={String(shown.halfLifeHours ?? '')}
          options={[
            ['', 'No decay'],
            ...HALF_LIVES_HOURS.map((hours) => [`${hours}`, `${hours} h`] as const),
          ]}
          onChange={(hours) => edit({ ...shown, halfLifeHours: Number(hours) || undefined })}
        />
      </div>
      <footer>
        <Payload payload={toPayload(shown)} />
        {flag.url && <FlagLink flag={flag} />}
      </footer>
    </section>
  );
}
