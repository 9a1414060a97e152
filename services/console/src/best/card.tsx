import type { BoardEntry } from '@bestboard/api';
import { motion } from 'motion/react';
import { Link } from 'wouter';
import { useSession } from '../api/session.ts';
import { useBoard } from '../board/use-board.ts';
import { useShop } from '../shell/shop.ts';
import { Movement, nameOf, Picture, ShopText, webAddress } from '../ui/product.tsx';

/** Leads a merchandiser to the product view, and anyone else to the shop's own page. */
function Name({ entry }: { entry: BoardEntry }) {
  const { key } = useSession();
  const { productLink } = useBoard();
  const name = <ShopText>{nameOf(entry)}</ShopText>;
  if (key) return <Link href={productLink(entry.productId)}>{name}</Link>;
  const address = webAddress(entry.product?.url);
  return address ? <a href={address}>{name}</a> : name;
}

export function Card({ entry }: { entry: BoardEntry }) {
  const { money } = useShop();
  const { rank, previousRank, pinned, product } = entry;
  return (
    <motion.li
      className="card"
      layout="position"
      layoutDependency={rank}
      initial={{ opacity: 0 }}
      animate={{ opacity: 1 }}
    >
      <Picture listing={entry} />
      <span className="place">
        <span className="rank">{rank}</span>
        {pinned ? <span className="movement">Featured</span> : <Movement rank={rank} from={previousRank} />}
      </span>
      <div className="details">
        {product?.brand && (
          <p className="brand">
            <ShopText>{product.brand}</ShopText>
          </p>
        )}
        <h2 className="name">
          <Name entry={entry} />
        </h2>
        {typeof product?.price === 'number' && <p className="price">{money(product.price)}</p>}
      </div>
    </motion.li>
  );
}
