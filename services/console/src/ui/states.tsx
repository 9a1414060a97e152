import type { ReactNode } from 'react';
import type { Reply } from '../api/hooks.ts';
import { Refusal } from '../api/request.ts';
import { sentence } from './words.ts';

export function Loading() {
  return (
    <p className="state loading" role="status">
      Loading…
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="state">
      <h2>{title}</h2>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Notice({ tone = 'warn', children }: { tone?: 'warn' | 'bad'; children: ReactNode }) {
  return (
    <p className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </p>
  );
}

export const Failure = ({ error }: { error: Error | null }) =>
  error && <Notice tone="bad">{sentence(error.message)}</Notice>;

interface LoadedProps<Data> {
  reply: Reply<Data>;
  placeholder?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** A reply's loading and error states. What was loaded stays on show through an outage, with a notice. */
export function Loaded<Data extends object>({
  reply,
  placeholder = <Loading />,
  children,
}: LoadedProps<Data>) {
  const { data, error, isOutdated } = reply;
  if (error && (!data || isOutdated || error instanceof Refusal)) {
    return (
      <div role="alert">
        <Empty title="This could not be loaded">
          {sentence(error.message)} {!(error instanceof Refusal) && 'Trying again…'}
        </Empty>
      </div>
    );
  }
  if (!data) return placeholder;
  return (
    <div className="loaded" aria-busy={isOutdated}>
      {error && <Notice>Not up to date: {error.message}. Trying again…</Notice>}
      {!error && 'stale' in data && data.stale === true && (
        <Notice>Rankings are catching up, so the latest activity may be missing.</Notice>
      )}
      {children(data)}
    </div>
  );
}
