import { useLocation, useSearchParams } from 'wouter';
import { type Query, toSearch } from '../api/request.ts';

/** The query string, which holds all of a view's state, and a way to change part of it. */
export function useAddress() {
  const [path, navigate] = useLocation();
  const [search] = useSearchParams();
  const parameters: Partial<Record<string, string>> = Object.fromEntries(search);
  const change = (changes: Query, { replace = false } = {}) => {
    // Read afresh, as a debounced caller may hold an old render's parameters.
    const current = Object.fromEntries(new URLSearchParams(location.search));
    navigate(path + toSearch({ ...current, ...changes }), { replace });
  };
  return [parameters, change] as const;
}
