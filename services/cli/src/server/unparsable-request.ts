import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { failureJson, JSON_HEADERS } from '@bestboard/api';

/** As Node answers them when nobody listens for `clientError`. */
const STATUS_BY_FAULT: Record<string, number> = {
  ERR_HTTP_REQUEST_TIMEOUT: 408,
  HPE_CHUNK_EXTENSIONS_OVERFLOW: 413,
  HPE_HEADER_OVERFLOW: 431,
};

const UNENCODED_URL = 'the URL must be percent-encoded; with curl, use -G --data-urlencode "category=…"';

/** Node's own reply is empty, and curl sends `?category=Küche` as typed, which would then print nothing. */
export function refuseUnparsable({ code = '' }: NodeJS.ErrnoException, socket: Duplex): void {
  const status = STATUS_BY_FAULT[code] ?? 400;
  const body = code === 'HPE_INVALID_URL' ? failureJson('BAD_REQUEST', UNENCODED_URL) : '';
  const headers = { ...JSON_HEADERS, connection: 'close', 'content-length': Buffer.byteLength(body) };
  const head = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
  if (socket.writable)
    socket.write([`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, ...head, '', body].join('\r\n'));
  socket.destroy();
}
