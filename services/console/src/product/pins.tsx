import type { PinList as Pins } from '@bestboard/api';
import type { SubmitEvent } from 'react';
import { Link } from 'wouter';
import { useChange, useReply } from '../api/hooks.ts';
import { useBoard } from '../board/use-board.ts';
import { useShop } from '../shell/shop.ts';
import { Field } from '../ui/controls.tsx';
import { Section } from '../ui/layout.tsx';
import { ShopText } from '../ui/product.tsx';
import { Failure, Loaded } from '../ui/states.tsx';
import { categoryWords, facetWord } from '../ui/words.ts';

const DEFAULT_DAYS = 7;

export function PinForm({ productId }: { productId: string }) {
  const { dateIn } = useShop();
  const { date: _, ...facets } = useBoard().board;
  const { mutate, error, isPending } = useChange();
  const submit = (event: SubmitEvent<HTMLFormElement>) => {
    event.preventDefault();
    const { place, scope, lastDay, note } = Object.fromEntries(new FormData(event.currentTarget));
    const body = {
      productId,
      place: Number(place),
      // With no offset, the server reads it in the shop's zone.
      endsAt: `${lastDay}T23:59:59`,
      note: note || undefined,
      ...(scope === 'board' && facets),
    };
    if (!isPending) mutate({ method: 'POST', path: '/admin/pins', body });
  };
  return (
    <Section title="Pin to a place">
      <form className="pin-form" onSubmit={submit}>
        <Field label="Place">
          <input name="place" type="number" min={1} max={1000} defaultValue={1} required />
        </Field>
        <Field label="On">
          <select name="scope">
            <option value="board">This board</option>
            <option value="all">Every board</option>
          </select>
        </Field>
        <Field label="Last day">
          <input name="lastDay" type="date" min={dateIn(0)} defaultValue={dateIn(DEFAULT_DAYS)} required />
        </Field>
        <Field label="Note">
          <input name="note" maxLength={500} placeholder="Optional" />
        </Field>
        <button type="submit" className="button primary">
          Pin
        </button>
      </form>
      <Failure error={error} />
    </Section>
  );
}

/** A pin that names ALL is on that board alone; one that leaves the facet out is on each. */
function scopeOf({ ranking, period, gender, age, category }: Pins['pins'][number]): string {
  const words = [
    ranking && facetWord(ranking),
    period && facetWord(period),
    gender && (gender === 'ALL' ? 'All genders' : facetWord(gender)),
    age && (age === 'ALL' ? 'All ages' : facetWord(age)),
    category && (category === 'ALL' ? 'All categories' : categoryWords(category)),
  ];
  return words.filter(Boolean).join(' · ') || 'Every board';
}

/** The pins in force: one product's, or all. */
export function PinList({ productId }: { productId?: string }) {
  const { moment } = useShop();
  const { productLink } = useBoard();
  const reply = useReply<Pins>('/admin/pins', { everyMs: 15_000 });
  const { mutate, error } = useChange();
  return (
    <Section title="Pins">
      <Failure error={error} />
      <Loaded reply={reply}>
        {(data) => {
          const pins = data.pins.filter((pin) => !productId || pin.productId === productId);
          if (pins.length === 0) return <p className="muted">Nothing is pinned.</p>;
          return (
            <ul className="pins">
              {pins.map((pin) => (
                <li key={pin.id}>
                  <div>
                    <Link href={productLink(pin.productId)}>
                      <ShopText>{pin.productId}</ShopText>
                    </Link>{' '}
                    at {pin.place} until {moment(pin.endsAt)}
                    <p className="muted">{scopeOf(pin)}</p>
                    {pin.note && (
                      <p className="muted">
                        <ShopText>{pin.note}</ShopText>
                      </p>
                    )}
                  </div>
                  <button
                    type="button"
                    className="button small"
                    onClick={() => mutate({ method: 'DELETE', path: `/admin/pins/${pin.id}` })}
                  >
                    Unpin
                  </button>
                </li>
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Section>
  );
}
