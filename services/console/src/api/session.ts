import { useSyncExternalStore } from 'react';
import { queryClient } from './query-client.ts';

interface Session {
  key: string | null;
  /** The server turned the last key down. */
  refused: boolean;
}

const STORAGE_NAME = 'bestboard.adminKey';
const listeners = new Set<() => void>();
let session: Session = { key: withStorage((storage) => storage.getItem(STORAGE_NAME)), refused: false };

/** Where site data is blocked, storage throws; the key then lasts until the page is reloaded. */
function withStorage<Result>(act: (storage: Storage) => Result): Result | null {
  try {
    return act(sessionStorage);
  } catch {
    return null;
  }
}

function change(next: Session): void {
  const { key } = next;
  session = next;
  withStorage((storage) => (key ? storage.setItem(STORAGE_NAME, key) : storage.removeItem(STORAGE_NAME)));
  queryClient.removeQueries();
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const currentSession = () => session;
export const useSession = () => useSyncExternalStore(subscribe, currentSession);
export const signIn = (key: string) => change({ key, refused: false });
export const signOut = (refused = false) => change({ key: null, refused });

/** A sign-in link ends in `#key=…`. The key must not stay where it would be copied or bookmarked. */
export function takeKeyFromAddress(): void {
  // In a key, + is itself and not a space.
  const key = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('key');
  if (key === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  if (key) signIn(key);
}
