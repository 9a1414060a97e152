import type { z } from 'zod';
import type { KeyRole } from '../access/rules.ts';
import type { ErrorCode } from '../http/envelope.ts';

/** One route, with the very schemas that the server reads its requests by. */
export interface Operation {
  id: string;
  /** Such as `GET /api/v1/products/{id}`. */
  route: `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /${string}`;
  summary: string;
  description?: string;
  /** It stands in for a key. Which keys count is in `ACCESS_RULES`. */
  signature?: SecurityScheme;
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
  operations: Operation[];
}

const bearer = (role: KeyRole) => ({
  type: 'http',
  scheme: 'bearer',
  description: `A key with the role ${role}`,
});
const signature = (name: string, description: string) => ({
  type: 'apiKey',
  in: 'header',
  name,
  description,
});

export const SECURITY_SCHEMES = {
  readKey: bearer('read'),
  ingestKey: bearer('ingest'),
  metricsKey: bearer('metrics'),
  merchandiserKey: bearer('merchandiser'),
  adminKey: bearer('admin'),
  segmentSignature: signature('X-Signature', "X-Signature, the body's HMAC under BESTBOARD_SEGMENT_SECRET"),
  shopifySignature: signature(
    'X-Shopify-Hmac-Sha256',
    "X-Shopify-Hmac-Sha256, the body's HMAC under BESTBOARD_SHOPIFY_SECRET",
  ),
};

export type SecurityScheme = keyof typeof SECURITY_SCHEMES;
