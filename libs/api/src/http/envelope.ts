import type { ContentfulStatusCode } from 'hono/utils/http-status';

export const STATUS_BY_CODE = {
  BAD_REQUEST: 400,
  UNAUTHORIZED: 401,
  NOT_FOUND: 404,
  METHOD_NOT_ALLOWED: 405,
  TOO_LARGE: 413,
  UNSUPPORTED_ENCODING: 415,
  INTERNAL: 500,
  UNAVAILABLE: 503,
} as const satisfies Record<string, ContentfulStatusCode>;

export type ErrorCode = keyof typeof STATUS_BY_CODE;

/** A failure with a status of its own. For bad input, throw `InputError`. */
export class ApiError extends Error {
  override name = 'ApiError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export const JSON_HEADERS = {
  'content-type': 'application/json; charset=utf-8',
  'x-content-type-options': 'nosniff',
};

const UNCACHED = { ...JSON_HEADERS, 'cache-control': 'no-store' };

/** Wraps data that is JSON already. */
export function successJson(dataJson: string): string {
  return `{"meta":{"result":"SUCCESS"},"data":${dataJson}}`;
}

export function success(data: unknown, headers: Record<string, string> = UNCACHED): Response {
  return new Response(successJson(JSON.stringify(data)), { headers });
}

export function failureJson(errorCode: ErrorCode, message: string, data?: unknown): string {
  return JSON.stringify({ meta: { result: 'FAIL', errorCode, message }, data });
}

export function failure(errorCode: ErrorCode, message: string, data?: unknown): Response {
  const headers = {
    ...UNCACHED,
    ...(errorCode === 'UNAVAILABLE' && { 'retry-after': '1' }),
    ...(errorCode === 'UNAUTHORIZED' && { 'www-authenticate': 'Bearer' }),
  };
  return new Response(failureJson(errorCode, message, data), { status: STATUS_BY_CODE[errorCode], headers });
}
