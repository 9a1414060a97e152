import { type Context, type Handler, Hono } from 'hono';
import { ApiError } from '../http/envelope.ts';
import { type AccessRule, accessRuleOf, type KeyRole } from './rules.ts';

export interface KnownKey {
  name: string;
  role: KeyRole;
}

/** Gives nothing for a token that is none of bestboard's, and throws for a key that does not stand any more. */
export type FindKey = (token: string) => Promise<KnownKey | undefined>;

const KEY_NAME = 'keyName';
const either = new Intl.ListFormat('en', { type: 'disjunction' });

/** Whether the request has a key that counts on its route. */
export const hasKey = (c: Context): boolean => c.get(KEY_NAME) !== undefined;

/** On a route that needs a key, that key's name. */
export const keyNameOf = (c: Context): string => c.get(KEY_NAME);

export const keyNeeded = (problem: string) =>
  new ApiError(
    'UNAUTHORIZED',
    `${problem}; send it as "Authorization: Bearer KEY" ("bestboard keys --help" tells how to get one)`,
  );

function guard(handler: Handler, { roles, keyless }: AccessRule, findKey: FindKey): Handler {
  const needs = `this needs a key with the role ${either.format(roles)}`;
  const admit = async (c: Context, authorization = '') => {
    const token = /^Bearer +(.+)$/i.exec(authorization)?.[1];
    const key = token === undefined ? undefined : await findKey(token);
    if (key && roles.includes(key.role)) return c.set(KEY_NAME, key.name);
    // A storefront's gateway may pass on its shoppers' own tokens, which must not cost them the page.
    if (keyless) return;
    if (key) throw keyNeeded(`${needs}, not ${key.role}`);
    throw keyNeeded(token === undefined ? needs : `that is not a key of this shop, and ${needs}`);
  };
  return (c, next) => {
    const authorization = c.req.header('authorization');
    if (authorization === undefined && keyless) return handler(c, next);
    return admit(c, authorization).then(() => handler(c, next));
  };
}

/** The same routes, each behind its rule. Handlers are wrapped, as a middleware would slow every keyless read. */
export function guardRoutes({ routes }: Hono, findKey: FindKey): Hono {
  const app = new Hono();
  const guarded = new Set<string>();
  for (const { method, path, handler } of routes) {
    const route = `${method} ${path.replace(/:(\w+)/g, '{$1}')}`;
    const rule = accessRuleOf(route);
    // `use` adds its middleware under ALL, and a route's later handlers are behind its first.
    const isOpen = method === 'ALL' || guarded.has(route) || rule.roles.length === 0;
    guarded.add(route);
    app.on(method, path, isOpen ? handler : guard(handler, rule, findKey));
  }
  return app;
}
