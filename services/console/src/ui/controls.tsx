import { cloneElement, type ReactElement, useId } from 'react';

export interface ChoiceProps {
  label: string;
  value: string;
  options: readonly (readonly [value: string, words: string])[];
  onChange: (value: string) => void;
}

export function Field({ label, children }: { label: string; children: ReactElement<{ id?: string }> }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id })}
    </div>
  );
}

export function Select({ label, value, options, onChange }: ChoiceProps) {
  // An address may name a choice that does not exist. Showing it lets the reader pick another.
  const shown = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return (
    <Field label={label}>
      <select value={value} onChange={(event) => onChange(event.target.value)}>
        {shown.map(([each, words]) => (
          <option key={each} value={each}>
            {words}
          </option>
        ))}
      </select>
    </Field>
  );
}

/** Radio buttons underneath, which gives them the arrow keys. */
export function Tabs({ look, label, value, options, onChange }: ChoiceProps & { look: 'tabs' | 'pills' }) {
  const name = useId();
  return (
    <div className={`choices ${look}`} role="radiogroup" aria-label={label}>
      {options.map(([each, words]) => (
        <label key={each}>
          <input type="radio" name={name} checked={each === value} onChange={() => onChange(each)} />
          <span>{words}</span>
        </label>
      ))}
    </div>
  );
}
