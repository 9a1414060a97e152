import { algorithmSchema, eventSchema, productSchema, shopperSchema } from '@bestboard/ranking';
import { z } from 'zod';
import * as admin from '../admin-replies.ts';
import { exclusionSchema } from '../exclusions.ts';
import { experimentReportSchema } from '../experiments.ts';
import { scoreSharesSchema, suspectSchema } from '../fraud.ts';
import { bestItemsSchema } from '../queries.ts';
import * as replies from '../replies.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Those that a generated client should have a name for. The others are written out where they are used. */
const NAMED = {
  Event: eventSchema,
  ProductUpdate: productSchema,
  ShopperUpdate: shopperSchema,
  FacetQuery: bestItemsSchema,
  EventReceipt: replies.eventReceiptSchema,
  UpdateReceipt: replies.updateReceiptSchema,
  BoardPage: replies.boardPageSchema,
  BoardEntry: replies.entrySchema,
  ProductDetails: replies.productDetailsSchema,
  ProductRank: replies.productRankSchema,
  Ranks: replies.ranksSchema,
  BestPlaces: replies.bestPlacesSchema,
  FacetList: replies.facetListSchema,
  CategoryNode: replies.categoryNodeSchema,
  ScoredBoardPage: admin.adminBoardPageSchema,
  Explanation: admin.explanationSchema,
  AdminProduct: admin.adminProductSchema,
  Algorithm: algorithmSchema,
  Pin: admin.storedPinSchema,
  Suspect: suspectSchema,
  ScoreShares: scoreSharesSchema,
  Exclusion: exclusionSchema,
  ExperimentReport: experimentReportSchema,
  Failure: replies.failureSchema,
};

export const COMPONENTS_PATH = '#/components/schemas/';

/** Converts all in one pass, which lets each refer to the named ones. `jsonOf` takes any of `used`. */
export function convertSchemas(used: readonly z.ZodType[]) {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(NAMED)) registry.add(schema, { id });
  for (const [index, schema] of used.entries()) {
    if (!registry.has(schema)) registry.add(schema, { id: `unnamed${index}` });
  }
  const { schemas } = z.toJSONSchema(registry, {
    // As input, replies are open to new fields, which their readers must allow for.
    io: 'input',
    uri: (id) => COMPONENTS_PATH + id,
    override({ jsonSchema }) {
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.format === 'date-time') delete jsonSchema.pattern;
    },
  });
  const embeddable = (id: string) => {
    const { $id: _id, $schema: _dialect, ...json } = schemas[id] ?? {};
    return json as JsonSchema;
  };
  return {
    components: Object.fromEntries(Object.keys(NAMED).map((id) => [id, embeddable(id)])),
    jsonOf(schema: z.ZodType): JsonSchema {
      const id = registry.get(schema)?.id ?? '';
      return id in NAMED ? { $ref: COMPONENTS_PATH + id } : embeddable(id);
    },
  };
}
