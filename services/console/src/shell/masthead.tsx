import { Link, useLocation } from 'wouter';
import { toSearch } from '../api/request.ts';
import { signOut, useSession } from '../api/session.ts';
import { facetsIn } from '../board/use-board.ts';
import { useAddress } from './address.ts';
import { ADMIN_VIEWS } from './views.ts';

export function Masthead() {
  const { key } = useSession();
  const [here] = useLocation();
  const [parameters] = useAddress();
  // The board goes along from view to view.
  const search = toSearch(facetsIn(parameters));
  return (
    <header className="masthead">
      <Link href="/" className="wordmark">
        bestboard
      </Link>
      {key && (
        <nav aria-label="Views">
          {[{ path: '/', title: 'Best' }, ...ADMIN_VIEWS].map(({ path, title }) => (
            <Link key={path} href={path + search} aria-current={path === here ? 'page' : undefined}>
              {title}
            </Link>
          ))}
        </nav>
      )}
      {key ? (
        <button type="button" className="quiet" onClick={() => signOut()}>
          Sign out
        </button>
      ) : (
        <Link href={`/console/lab${search}`} className="quiet">
          Console
        </Link>
      )}
    </header>
  );
}
