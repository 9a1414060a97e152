import type { CategoryNode } from '@bestboard/api';
import { useEffect, useState } from 'react';
import { useShop } from '../shell/shop.ts';
import { type ChoiceProps, Field, Select } from '../ui/controls.tsx';
import { categoryWords, facetWord } from '../ui/words.ts';
import { partsOfDate, periodsOf, useBoard } from './use-board.ts';

const HOURS = Array.from({ length: 24 }, (_, hour) => String(hour).padStart(2, '0'));
/** While a year is being typed, a date input reports the years 2, 20 and 202. */
const EARLIEST_DAY = '1970-01-01';

/** Each facet as a choice, for a view to show as tabs or as a list. */
export function useFacetChoices() {
  const shop = useShop();
  const { board, change } = useBoard();
  const choice = (name: 'ranking' | 'period' | 'gender' | 'age', values: readonly string[]): ChoiceProps => ({
    label: facetWord(name),
    value: board[name],
    options: values.map((value) => [value, facetWord(value)]),
    onChange: (value) => change({ [name]: value }),
  });

  /** One choice for each step of the category's path, and one for the step below it. */
  const levelsFrom = (nodes: CategoryNode[], parent?: string): ChoiceProps[] => {
    const chosen = nodes.find(({ path }) => `${board.category}/`.startsWith(`${path}/`));
    if (nodes.length === 0) return [];
    const level: ChoiceProps = {
      label: parent ? `In ${categoryWords(parent)}` : 'Category',
      value: chosen?.path ?? (parent && board.category === parent ? parent : board.category),
      options: [[parent ?? 'ALL', 'All'], ...nodes.map(({ id, path }) => [path, categoryWords(id)] as const)],
      onChange: (category) => change({ category }),
    };
    return [level, ...(chosen ? levelsFrom(chosen.children, chosen.path) : [])];
  };

  return {
    ranking: choice('ranking', shop.rankings),
    period: choice('period', periodsOf(shop, board.ranking)),
    gender: choice('gender', shop.genders),
    age: choice('age', shop.ages),
    categoryLevels: levelsFrom(shop.categories),
  };
}

export function DatePicker() {
  const shop = useShop();
  const { board, change } = useBoard();
  const { day, hour } = partsOfDate(shop, board.date);
  const [typed, setTyped] = useState(day);
  useEffect(() => setTyped(day), [day]);
  const pick = (value: string) => {
    setTyped(value);
    if (!value || value >= EARLIEST_DAY) change({ date: value && hour ? `${value}T${hour}` : value });
  };
  return (
    <>
      <Field label="Date">
        <input
          type="date"
          className={typed ? undefined : 'unset'}
          value={typed}
          min={EARLIEST_DAY}
          max={shop.dateIn(0)}
          onChange={(event) => pick(event.target.value)}
        />
      </Field>
      {day && board.period === 'HOURLY' && (
        <Select
          label="Hour"
          value={hour}
          options={HOURS.map((each) => [each, `${each}:00`])}
          onChange={(next) => change({ date: `${day}T${next}` })}
        />
      )}
      {board.date && (
        <button type="button" className="button" onClick={() => pick('')}>
          Back to now
        </button>
      )}
    </>
  );
}

/** Every facet in one compact row, for the admin views. */
export function BoardToolbar() {
  const { ranking, period, gender, age, categoryLevels } = useFacetChoices();
  return (
    <div className="toolbar ruled">
      {[ranking, period, gender, age, ...categoryLevels].map((choice) => (
        <Select key={choice.label} {...choice} />
      ))}
      <DatePicker />
    </div>
  );
}
