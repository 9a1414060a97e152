import { z } from 'zod';
import * as replies from '../admin-replies.ts';
import * as audit from '../audit.ts';
import * as exclusions from '../exclusions.ts';
import * as experiments from '../experiments.ts';
import * as fraud from '../fraud.ts';
import * as queries from '../queries.ts';
import type { OperationGroup } from './operation.ts';
import { shopperHeaders } from './shop-operations.ts';

export const administering: OperationGroup = {
  name: 'Admin',
  description: 'Scores, merchandising and experiments. The console is built on these.',
  operations: [
    {
      id: 'listScoredRanking',
      route: 'GET /api/v1/admin/rankings',
      summary: 'A page of a board, with scores and signals',
      query: queries.adminListQuerySchema,
      headers: shopperHeaders,
      reply: replies.adminBoardPageSchema,
    },
    {
      id: 'listAlgorithms',
      route: 'GET /api/v1/admin/algorithms',
      summary: 'Each ranking type, with its algorithms and flag',
      reply: replies.rankingListSchema,
    },
    {
      id: 'searchProducts',
      route: 'GET /api/v1/admin/products',
      summary: 'Search the catalogue',
      query: queries.productSearchSchema,
      reply: z.object({ products: z.array(replies.adminProductSchema).describe('Up to 50') }),
    },
    {
      id: 'setProductState',
      route: 'PATCH /api/v1/admin/products/{id}',
      summary: 'Hide a product, or mark it sold out',
      description: 'It stays hidden through catalogue updates, until it is shown here again.',
      body: queries.productStateSchema,
      example: { soldOut: false },
      reply: replies.adminProductSchema,
    },
    {
      id: 'explainRank',
      route: 'GET /api/v1/admin/products/{id}/explain',
      summary: 'Why a product has its place',
      query: queries.explainQuerySchema,
      headers: shopperHeaders,
      reply: replies.explanationSchema,
    },
    {
      id: 'listPins',
      route: 'GET /api/v1/admin/pins',
      summary: 'Pins, and their history',
      reply: replies.pinListSchema,
    },
    {
      id: 'createPin',
      route: 'POST /api/v1/admin/pins',
      summary: 'Pin a product to a place',
      body: queries.pinRequestSchema,
      example: { productId: 'p7', place: 1, ranking: 'POPULARITY', endsAt: '2099-01-01' },
      reply: replies.storedPinSchema,
    },
    {
      id: 'removePin',
      route: 'DELETE /api/v1/admin/pins/{id}',
      summary: 'Remove a pin',
      reply: replies.storedPinSchema,
      errors: ['NOT_FOUND'],
    },
    {
      id: 'listSuspects',
      route: 'GET /api/v1/admin/suspects',
      summary: "Products whose shoppers look like a seller's own accounts",
      description: "It reads all of the window's events, and changes nothing.",
      query: fraud.suspectsQuerySchema,
      headers: shopperHeaders,
      reply: fraud.suspectListSchema,
    },
    {
      id: 'listShoppersOfProduct',
      route: 'GET /api/v1/admin/products/{id}/shoppers',
      summary: "Who made a product's score",
      query: fraud.shoppersQuerySchema,
      headers: shopperHeaders,
      reply: fraud.scoreSharesSchema,
    },
    {
      id: 'listExclusions',
      route: 'GET /api/v1/admin/exclusions',
      summary: 'Exclusions, with their progress and what each took',
      reply: exclusions.exclusionListSchema,
    },
    {
      id: 'createExclusion',
      route: 'POST /api/v1/admin/exclusions',
      summary: 'Take events out of every board and experiment, past and future',
      description:
        'It answers within about 3 seconds. If it is still being applied then, the list shows its progress.',
      query: exclusions.exclusionQuerySchema,
      body: exclusions.exclusionRequestSchema,
      example: { shoppers: ['u41', 'u42'], note: 'one seller, two accounts' },
      reply: z.union([exclusions.exclusionSchema, exclusions.exclusionPreviewSchema]),
    },
    {
      id: 'liftExclusion',
      route: 'DELETE /api/v1/admin/exclusions/{id}',
      summary: 'Give back all that an exclusion took',
      reply: exclusions.exclusionSchema,
      errors: ['NOT_FOUND'],
    },
    {
      id: 'listExperiments',
      route: 'GET /api/v1/admin/experiments',
      summary: 'Experiments, newest first',
      reply: experiments.experimentListSchema,
    },
    {
      id: 'getExperiment',
      route: 'GET /api/v1/admin/experiments/{ranking}',
      summary: "The result of a ranking's experiment",
      description: 'Its latest experiment, or the one that id names.',
      query: experiments.experimentQuerySchema,
      reply: experiments.experimentReportSchema,
      errors: ['NOT_FOUND'],
    },
    {
      id: 'eraseShopper',
      route: 'DELETE /api/v1/admin/shoppers/{id}',
      summary: 'Erase everything that identifies a shopper',
      description: 'Totals stay.',
      reply: z.object({ erased: z.literal(true) }),
    },
    {
      id: 'getStatus',
      route: 'GET /api/v1/admin/status',
      summary: 'Dependencies, pipeline lag and the event rate',
      reply: replies.statusSchema,
    },
    {
      id: 'listRejects',
      route: 'GET /api/v1/admin/rejects',
      summary: 'The latest rejected events, with their reasons',
      reply: replies.rejectListSchema,
    },
    {
      id: 'listAuditTrail',
      route: 'GET /api/v1/admin/audit',
      summary: 'Who changed what, by an admin route or a command',
      query: audit.auditQuerySchema,
      reply: audit.auditTrailSchema,
    },
  ],
};

const rolesSchema = z.object({ roles: z.array(z.string()).describe('What this process runs') });

export const operating: OperationGroup = {
  name: 'Operating',
  description: 'Every process answers these, whatever its roles.',
  operations: [
    { id: 'getHealth', route: 'GET /healthz', summary: 'The process is alive', reply: rolesSchema },
    {
      id: 'getReadiness',
      route: 'GET /readyz',
      summary: 'Boards can be served, or with no bff role, the stores can be written',
      query: z.object({
        role: z.enum(['ingest', 'ranker', 'bff']).optional().describe('Judge by this role alone'),
      }),
      reply: rolesSchema.extend({
        unwritable: z.array(z.string()).describe('The stores that take no writes now'),
      }),
    },
    {
      id: 'getMetrics',
      route: 'GET /metrics',
      summary: 'Prometheus metrics',
      reply: 'text/plain',
    },
    {
      id: 'getOpenApi',
      route: 'GET /openapi.json',
      summary: 'This API, as OpenAPI 3.1',
      reply: 'application/json',
    },
    { id: 'getReference', route: 'GET /docs', summary: 'This API, as a page', reply: 'text/html' },
  ],
};
