import type { BoardEntry } from '@bestboard/api';
import { useState } from 'react';

export type Listing = Pick<BoardEntry, 'productId' | 'product'>;

export const nameOf = ({ productId, product }: Listing) => product?.name || productId;

/** An address that is safe in `href` and `src`, or nothing. */
export function webAddress(given: string | null | undefined): string | undefined {
  if (!given || !URL.canParse(given, location.origin)) return undefined;
  const { protocol, href } = new URL(given, location.origin);
  return protocol === 'http:' || protocol === 'https:' ? href : undefined;
}

/** The shop's own words: kept from turning the text around them, and marked if they are Korean. */
export function ShopText({ children }: { children: string }) {
  return <bdi lang={/\p{Script=Hangul}/u.test(children) ? 'ko' : undefined}>{children}</bdi>;
}

/** The product's picture, or its initial if there is none that loads. */
export function Picture({ listing }: { listing: Listing }) {
  const source = webAddress(listing.product?.imageUrl);
  const [broken, setBroken] = useState<string>();
  const [initial] = nameOf(listing).trim();
  return (
    <span className="picture" aria-hidden>
      {source && source !== broken ? (
        <img src={source} alt="" loading="lazy" onError={() => setBroken(source)} />
      ) : (
        <span>{initial}</span>
      )}
    </span>
  );
}

export function Movement({ rank, from }: { rank: number; from: number | null }) {
  if (from === null) return <span className="movement new">New</span>;
  const places = Math.abs(from - rank);
  const [way, sign] = from > rank ? ['up', '▲'] : ['down', '▼'];
  return (
    <span
      className={`movement ${places ? way : ''}`}
      role="img"
      aria-label={places ? `${way} ${places}` : 'no change'}
    >
      {places ? (
        <>
          <small>{sign}</small>
          {places}
        </>
      ) : (
        '–'
      )}
    </span>
  );
}
