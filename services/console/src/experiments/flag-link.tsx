import type { RankingList } from '@bestboard/api';
import { webAddress } from '../ui/product.tsx';

export type Flag = RankingList['rankings'][number]['flag'];

export function FlagLink({ flag }: { flag: Flag }) {
  return (
    <a className="button" href={webAddress(flag.url)} target="_blank" rel="noreferrer">
      Open the flag in Unleash
    </a>
  );
}
