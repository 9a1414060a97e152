import type { BoardPage, EventReceipt, RankingList, Status, UpdateReceipt } from '@bestboard/api';
import { inChunks } from '@bestboard/ranking';
import { describeError } from '@bestboard/runtime';
import { Agent, request } from 'undici';
import { until } from './timing.ts';
import { pagePath } from './workload.ts';

const TIMEOUT_MS = 120_000;
const MAX_ENTRIES_PER_REQUEST = 10_000;

/** Not the global one, which other libraries replace with one that reuses closed sockets. */
const dispatcher = new Agent();

type RequestOptions = Parameters<typeof request>[1];

export interface Keys {
  ingest: string;
  admin: string;
}

/** A server's HTTP API. Every failure is thrown. */
export class ShopApi {
  readonly url: string;
  readonly keys: Keys;

  constructor(url: string, keys: Keys) {
    this.url = url;
    this.keys = keys;
  }

  /** Not by `fetch`, which takes several times the CPU from the server that is being measured. */
  async text(path: string, options: RequestOptions = {}): Promise<string> {
    const { statusCode, body } = await request(this.url + path, {
      ...options,
      dispatcher,
      headersTimeout: TIMEOUT_MS,
    }).catch((error) => {
      throw new Error(`${this.url} does not answer: ${describeError(error)}`);
    });
    const text = await body.text();
    if (statusCode !== 200)
      throw new Error(`${path.split('?')[0]} gave ${statusCode}: ${text.slice(0, 300)}`);
    return text;
  }

  async call<Data>(path: string, options?: RequestOptions): Promise<Data> {
    return JSON.parse(await this.text(path, options)).data;
  }

  #withKey<Data>(key: keyof Keys, method: string, path: string, body?: object): Promise<Data> {
    return this.call(`/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${this.keys[key]}` },
      body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
  }

  admin<Data>(path: string, body?: object): Promise<Data> {
    return this.#withKey('admin', body ? 'POST' : 'GET', `/admin${path}`, body);
  }

  page(query: Record<string, string>, userId?: string): Promise<BoardPage> {
    return this.call(pagePath(query), { headers: userId ? { 'x-user-id': userId } : {} });
  }

  /** Takes events, or their JSON as bytes, and tells how many they were. All must be good, and new unless `mayRepeat`. */
  async send(events: object, { mayRepeat = false } = {}): Promise<number> {
    const receipt = await this.#withKey<EventReceipt>('ingest', 'POST', '/events', events);
    if ((receipt.duplicates > 0 && !mayRepeat) || receipt.rejected.length > 0) {
      throw new Error(`not every event was accepted: ${JSON.stringify(receipt).slice(0, 300)}`);
    }
    return receipt.accepted;
  }

  async putProducts(products: object[]): Promise<void> {
    for (const chunk of inChunks(products, MAX_ENTRIES_PER_REQUEST)) {
      const { rejected } = await this.#withKey<UpdateReceipt>('ingest', 'PUT', '/products', chunk);
      if (rejected[0]) throw new Error(`a product was rejected: ${rejected[0].reason}`);
    }
  }

  async popularity() {
    const { rankings } = await this.admin<RankingList>('/algorithms');
    const ranking = rankings.find(({ name }) => name === 'POPULARITY');
    if (!ranking) throw new Error('the shop has no POPULARITY ranking');
    return ranking;
  }

  /** Waits until the boards of every lane show all that has been accepted. */
  caughtUp(): Promise<void> {
    return until('the boards show every event', async () => {
      const { pipelines } = await this.admin<Status>('/status');
      return pipelines.every(({ lagSeconds }) => lagSeconds === 0);
    });
  }
}
