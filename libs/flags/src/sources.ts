import { access, readFile, stat } from 'node:fs/promises';
import { InputError } from '@bestboard/ranking';
import { shippedFile } from '@bestboard/runtime';
import { writeFile } from 'atomically';
import { type FlagDocument, parseDocument } from './document.ts';
import { requestUnleash, unleashApiUrl } from './unleash-request.ts';

export interface UnleashSettings {
  url: string;
  apiToken: string;
}

export interface FlagSource {
  kind: 'unleash' | 'file';
  location: string;
  pollMs: number;
  /** The flags as they are now, or nothing if the source knows that they have not changed. */
  read(signal: AbortSignal): Promise<FlagDocument | undefined>;
}

const MAX_FILE_BYTES = 1024 * 1024;

export function unleashSource({ url, apiToken }: UnleashSettings, ownNames: readonly string[]): FlagSource {
  const location = unleashApiUrl(url);
  let etag: string | null = null;
  return {
    kind: 'unleash',
    location,
    pollMs: 1000,
    async read(signal) {
      const headers = {
        // Without this, Unleash takes us for an old client and leaves features out.
        'unleash-client-spec': '5.2.0',
        // fetch adds no-cache to a conditional request unless it has a value, and then there is no 304.
        'cache-control': 'max-age=0',
        ...(etag && { 'if-none-match': etag }),
      };
      const reply = await requestUnleash(location, apiToken, '/client/features', { headers, signal });
      if (reply.status === 304) return undefined;
      if (reply.status === 401 || reply.status === 403) {
        throw new InputError(`Unleash refused UNLEASH_API_TOKEN (${reply.status}); it needs a backend token`);
      }
      if (!reply.ok) throw new InputError(`Unleash at ${location} answered ${reply.status}`);
      const document = parseDocument(reply.text, `The reply of ${location}`, ownNames);
      etag = reply.etag;
      return document;
    },
  };
}

/** Polled, not watched: watching misses editors that replace the file, and mounted volumes. */
export function fileSource(path: string, ownNames: readonly string[]): FlagSource {
  return {
    kind: 'file',
    location: path,
    pollMs: 500,
    read: async () => parseDocument(await readFlagsFile(path), path, ownNames),
  };
}

export async function readFlagsFile(path: string): Promise<string> {
  if ((await stat(path)).size > MAX_FILE_BYTES) throw new InputError(`${path} is larger than 1 MB`);
  return new TextDecoder().decode(await readFile(path));
}

/** Makes the flags file from the shipped one, unless it exists. */
export async function ensureFlagsFile(path: string): Promise<void> {
  await access(path).catch(async () => writeFile(path, await readFile(shippedFile('config/flags.json'))));
}
