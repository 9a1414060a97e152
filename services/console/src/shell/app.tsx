import type { FacetList } from '@bestboard/api';
import { Suspense, useEffect, useMemo, useRef } from 'react';
import { Link, Redirect, Route, Switch, useLocation } from 'wouter';
import { useReply } from '../api/hooks.ts';
import { useSession } from '../api/session.ts';
import { BestView } from '../best/best-view.tsx';
import { Empty, Loaded, Loading } from '../ui/states.tsx';
import { CrashGuard } from './crash-guard.tsx';
import { Masthead } from './masthead.tsx';
import { describeShop, ShopContext } from './shop.ts';
import { SignIn } from './sign-in.tsx';
import { ADMIN_VIEWS } from './views.ts';

function Views({ facets }: { facets: FacetList }) {
  const shop = useMemo(() => describeShop(facets), [facets]);
  const { key } = useSession();
  return (
    <ShopContext value={shop}>
      <Suspense fallback={<Loading />}>
        <Switch>
          <Route path="/" component={BestView} />
          <Route path="/console">
            <Redirect to="/console/lab" replace />
          </Route>
          {ADMIN_VIEWS.map(({ path, View }) => (
            <Route key={path} path={path}>
              {key ? <View key={key} /> : <SignIn />}
            </Route>
          ))}
          <Route>
            <Empty title="There is no such page">
              <Link href="/">Go to the BEST page</Link>
            </Empty>
          </Route>
        </Switch>
      </Suspense>
    </ShopContext>
  );
}

export function App() {
  const facets = useReply<FacetList>('/facets', { everyMs: 60_000 });
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = `${ADMIN_VIEWS.find((view) => view.path === path)?.title ?? 'Best'} · bestboard`;
    scrollTo(0, 0);
  }, [path]);
  return (
    <>
      <button type="button" className="button skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <Masthead />
      <main ref={main} tabIndex={-1}>
        <CrashGuard key={path}>
          {facets.data ? <Views facets={facets.data} /> : <Loaded reply={facets}>{() => null}</Loaded>}
        </CrashGuard>
      </main>
    </>
  );
}
