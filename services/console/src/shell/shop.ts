import type { FacetList } from '@bestboard/api';
import { createContext, use } from 'react';

function formatsOf({ currency, timeZone }: FacetList) {
  const money = new Intl.NumberFormat(undefined, { style: 'currency', currency });
  const times = (options: Intl.DateTimeFormatOptions) => {
    const format = new Intl.DateTimeFormat('en-GB', { timeZone, ...options });
    return (at: string | number) => format.format(new Date(at));
  };
  // Swedish writes dates as ISO 8601 does.
  const isoDay = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short' });
  return {
    money: (amount: number) => money.format(amount),
    clock: times({ timeStyle: 'short' }),
    day: times({ day: 'numeric', month: 'short' }),
    moment: times({ dateStyle: 'medium', timeStyle: 'short' }),
    /** The shop's date some days from now, as a date input writes it. */
    dateIn: (days: number) => isoDay.format(Date.now() + days * 86_400_000),
  };
}

/** The shop's facets, with formats for its currency and time zone. */
export const describeShop = (facets: FacetList) => ({ ...facets, ...formatsOf(facets) });
export type Shop = ReturnType<typeof describeShop>;

export const ShopContext = createContext<Shop | null>(null);

export function useShop(): Shop {
  const shop = use(ShopContext);
  if (!shop) throw new Error('useShop needs a ShopContext above it');
  return shop;
}
