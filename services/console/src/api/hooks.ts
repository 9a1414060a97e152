import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { queryClient } from './query-client.ts';
import { type Query, Refusal, type RequestOptions, request } from './request.ts';
import { useSession } from './session.ts';

export interface Reply<Data> {
  data: Data | undefined;
  error: Error | null;
  /** `data` answers the query before this one. It stays, so that rows can glide to their new places. */
  isOutdated: boolean;
}

interface ReplyOptions {
  query?: Query;
  userId?: string;
  everyMs: number;
}

const RETRY_MS = 2000;

/** Keeps a reply up to date while the tab is visible, and keeps trying through an outage. */
export function useReply<Data>(path: string, { query, userId, everyMs }: ReplyOptions): Reply<Data> {
  const { key } = useSession();
  const result = useQuery({
    queryKey: [path, query, userId, key],
    queryFn: ({ signal }) => request<Data>(path, { query, userId, signal }),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.error ? false : everyMs),
    retry: (_, error) => !(error instanceof Refusal),
    retryDelay: RETRY_MS,
  });
  return {
    data: result.data,
    error: result.error ?? result.failureReason,
    isOutdated: result.isPlaceholderData,
  };
}

/** Sends a change, then reads again whatever is on the screen. */
export function useChange() {
  return useMutation({
    mutationFn: ({ path, ...options }: RequestOptions & { path: string }) => request(path, options),
    onSuccess: () => void queryClient.invalidateQueries(),
  });
}
