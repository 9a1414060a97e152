import type { z } from 'zod';
import type { ErrorCode } from '../http/envelope.ts';

/** One route, with the very schemas that the server reads its requests by. */
export interface Operation {
  id: string;
  /** Such as `GET /api/v1/products/{id}`. */
  route: `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`;
  summary: string;
  description?: string;
  /** Any one of these will do. The group's by default. */
  security?: SecurityScheme[];
  query?: z.ZodObject;
  headers?: z.ZodObject;
  body?: z.ZodType;
  example?: unknown;
  /** The envelope's `data`, or the media type of a reply that has no envelope. */
  reply: z.ZodType | string;
  /** Besides those that follow from having a key, parameters or a body. */
  errors?: ErrorCode[];
}

export interface OperationGroup {
  name: string;
  description: string;
  security: SecurityScheme[];
  operations: Operation[];
}

const bearer = (description: string) => ({ type: 'http', scheme: 'bearer', description });
const signature = (name: string, description: string) => ({
  type: 'apiKey',
  in: 'header',
  name,
  description,
});

export const SECURITY_SCHEMES = {
  ingestKey: bearer('The ingest key, as "Authorization: Bearer KEY"'),
  adminKey: bearer('The admin key, as "Authorization: Bearer KEY"'),
  segmentSignature: signature('X-Signature', "X-Signature, the body's HMAC under BESTBOARD_SEGMENT_SECRET"),
  shopifySignature: signature(
    'X-Shopify-Hmac-Sha256',
    "X-Shopify-Hmac-Sha256, the body's HMAC under BESTBOARD_SHOPIFY_SECRET",
  ),
};

export type SecurityScheme = keyof typeof SECURITY_SCHEMES;
