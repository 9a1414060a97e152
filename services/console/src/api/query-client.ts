import { QueryClient } from '@tanstack/react-query';

export const queryClient = new QueryClient({
  // A browser that thinks it is offline can still reach a server on its own machine.
  defaultOptions: { queries: { networkMode: 'always' }, mutations: { networkMode: 'always' } },
});
