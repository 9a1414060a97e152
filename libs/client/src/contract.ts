// Never shipped or run: the type check fails here when the client's types and the server's schemas drift apart.
import type * as server from '@bestboard/api';
import type * as client from './index.ts';

type Same<A, B> = [A, Required<A>, B, Required<B>] extends [B, Required<B>, A, Required<A>] ? true : false;
type AllTrue<Checks extends true[]> = Checks;

export type Contract = AllTrue<
  [
    Same<client.BoardEntry, server.BoardEntry>,
    Same<client.BoardPage, server.BoardPage>,
    Same<client.ProductRank, server.ProductRank>,
    Same<client.Ranks, server.Ranks>,
    Same<client.BestPlaces, server.BestPlaces>,
    Same<client.FacetList, server.FacetList>,
    Same<client.EventReceipt, server.EventReceipt>,
    Same<client.UpdateReceipt, server.UpdateReceipt>,
    Same<keyof client.ListQuery, keyof server.ListQuery>,
  ]
>;
