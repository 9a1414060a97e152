import type { AdminProduct } from '@bestboard/api';
import { useState } from 'react';
import { useDebouncedCallback } from 'use-debounce';
import { Link } from 'wouter';
import { useReply } from '../api/hooks.ts';
import { useBoard } from '../board/use-board.ts';
import { useAddress } from '../shell/address.ts';
import { useShop } from '../shell/shop.ts';
import { Field } from '../ui/controls.tsx';
import { Heading } from '../ui/layout.tsx';
import { nameOf, Picture, ShopText } from '../ui/product.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { PinList } from './pins.tsx';
import { ProductView } from './product-view.tsx';

const SETTLE_MS = 200;
const MAX_RESULTS = 50;
/** The API takes 256 bytes, and a Korean letter is three. */
const MAX_SEARCH_LENGTH = 80;

function Result({ listing }: { listing: AdminProduct }) {
  const { money } = useShop();
  const { productId, product, hidden } = listing;
  return (
    <li>
      <Link className="row" href={useBoard().productLink(productId)}>
        <Picture listing={listing} />
        <span className="row-text">
          <span className="name">
            <ShopText>{nameOf(listing)}</ShopText>
          </span>
          <span className="name muted">
            <ShopText>{[product?.brand, productId].filter(Boolean).join(' · ')}</ShopText>
          </span>
        </span>
        <span className="row-figures">
          {typeof product?.price === 'number' && money(product.price)}
          {(hidden || product?.soldOut) && <span className="tag">{hidden ? 'Hidden' : 'Sold out'}</span>}
        </span>
      </Link>
    </li>
  );
}

function ProductSearch() {
  const [{ search = '' }, changeAddress] = useAddress();
  const [draft, setDraft] = useState<string>();
  const settle = useDebouncedCallback((text: string) => {
    changeAddress({ search: text }, { replace: true });
    setDraft(undefined);
  }, SETTLE_MS);
  const reply = useReply<{ products: AdminProduct[] }>('/admin/products', {
    query: { search: search.trim() },
    everyMs: 30_000,
  });
  return (
    <>
      <Heading title="Products">
        See why a product ranks where it does; hide it, mark it sold out or pin it.
      </Heading>
      <search className="toolbar ruled">
        <Field label="Search">
          <input
            type="search"
            placeholder="Name, brand or id"
            maxLength={MAX_SEARCH_LENGTH}
            value={draft ?? search}
            onChange={({ target }) => {
              setDraft(target.value);
              settle(target.value);
            }}
          />
        </Field>
      </search>
      <Loaded reply={reply}>
        {({ products }) =>
          products.length === 0 ? (
            <Empty title={search ? 'No product matches' : 'The catalogue is empty'}>
              {search ? (
                'Try part of a name or brand, or a whole id.'
              ) : (
                <>
                  Fill it with <code>bestboard import products</code>.
                </>
              )}
            </Empty>
          ) : (
            <>
              <ul className="rows results" aria-label="Products">
                {products.map((listing) => (
                  <Result key={listing.productId} listing={listing} />
                ))}
              </ul>
              {products.length >= MAX_RESULTS && (
                <p className="footnote">These are the first {MAX_RESULTS}. Search to find others.</p>
              )}
            </>
          )
        }
      </Loaded>
      <PinList />
    </>
  );
}

export default function ProductsView() {
  const [{ id }] = useAddress();
  return id ? <ProductView key={id} productId={id} /> : <ProductSearch />;
}
