export const KEY_ROLES = ['read', 'ingest', 'metrics', 'merchandiser', 'admin'] as const;
export type KeyRole = (typeof KEY_ROLES)[number];

export interface AccessRule {
  /** The roles whose keys count here. */
  roles: readonly KeyRole[];
  /** A request with no such key reaches the route too, which gives it less or asks for a signature. */
  keyless?: true;
}

const ANYONE: AccessRule = { roles: [], keyless: true };
const READERS: AccessRule = { roles: ['read', 'ingest', 'merchandiser', 'admin'], keyless: true };
const SENDERS: AccessRule = { roles: ['ingest', 'admin'] };
const MERCHANDISERS: AccessRule = { roles: ['admin', 'merchandiser'] };
const ADMINS: AccessRule = { roles: ['admin'] };

/** Who may call each route. The server enforces this table, and the OpenAPI document is made from it. */
export const ACCESS_RULES: Readonly<Record<string, AccessRule>> = {
  'GET /api/v1/rankings': READERS,
  'POST /api/v1/best/items': READERS,
  'GET /api/v1/products/{id}': READERS,
  'GET /api/v1/products/{id}/places': READERS,
  'GET /api/v1/ranks': READERS,
  'POST /api/v1/ranks': READERS,
  'GET /api/v1/facets': READERS,

  'POST /api/v1/events': SENDERS,
  'PUT /api/v1/products': SENDERS,
  'PUT /api/v1/shoppers': SENDERS,
  'POST /api/v1/webhooks/segment': { ...SENDERS, keyless: true },
  'POST /api/v1/webhooks/shopify': ANYONE,

  'GET /api/v1/admin/rankings': MERCHANDISERS,
  'GET /api/v1/admin/algorithms': MERCHANDISERS,
  'GET /api/v1/admin/products': MERCHANDISERS,
  'PATCH /api/v1/admin/products/{id}': MERCHANDISERS,
  'GET /api/v1/admin/products/{id}/explain': MERCHANDISERS,
  'GET /api/v1/admin/pins': MERCHANDISERS,
  'POST /api/v1/admin/pins': MERCHANDISERS,
  'DELETE /api/v1/admin/pins/{id}': MERCHANDISERS,
  'GET /api/v1/admin/exclusions': MERCHANDISERS,
  'GET /api/v1/admin/experiments': MERCHANDISERS,
  'GET /api/v1/admin/experiments/{ranking}': MERCHANDISERS,
  'GET /api/v1/admin/rejects': MERCHANDISERS,
  'GET /api/v1/admin/audit': MERCHANDISERS,

  'GET /api/v1/admin/suspects': ADMINS,
  'GET /api/v1/admin/products/{id}/shoppers': ADMINS,
  'POST /api/v1/admin/exclusions': ADMINS,
  'DELETE /api/v1/admin/exclusions/{id}': ADMINS,
  'DELETE /api/v1/admin/shoppers/{id}': ADMINS,

  'GET /api/v1/admin/status': { roles: ['admin', 'merchandiser', 'metrics'] },
  'GET /metrics': { roles: ['admin', 'metrics'] },

  'GET /healthz': ANYONE,
  'GET /readyz': ANYONE,
  'GET /openapi.json': ANYONE,
  'GET /docs': ANYONE,
  'GET /': ANYONE,
  'GET /console': ANYONE,
  'GET /console/{view}': ANYONE,
  'GET /assets/{file}': ANYONE,
};

/** A route that the table lacks is closed to all but admins. */
export const accessRuleOf = (route: string): AccessRule => ACCESS_RULES[route] ?? ADMINS;
