import { InputError } from '@bestboard/ranking';
import { z } from 'zod';
import { strategySchema, validateJson } from '../document.ts';
import { requestUnleash, unleashApiUrl } from '../unleash-request.ts';
import type { FlagStore } from './store.ts';

export interface UnleashAdminSettings {
  url: string;
  adminToken: string | undefined;
  /** A backend token reads `project:environment.secret`, which gives the defaults of the next two. */
  apiToken?: string | undefined;
  project?: string | undefined;
  environment?: string | undefined;
}

const FACET_FIELDS = {
  period: 'bestboard: HOURLY, DAILY, WEEKLY or MONTHLY',
  gender: 'bestboard: ALL, F or M',
  age: 'bestboard: ALL, TEENS, TWENTIES, THIRTIES, FORTIES or FIFTIES',
  category: 'bestboard: ALL or a path such as women/bags',
};

export function unleashStore(settings: UnleashAdminSettings): FlagStore {
  const { adminToken } = settings;
  if (!adminToken) {
    throw new InputError('Set UNLEASH_ADMIN_TOKEN to an Unleash personal access token to change flags');
  }
  const url = unleashApiUrl(settings.url);
  const [, tokenProject, tokenEnvironment] = /^([^:]+):(.+)\.[^.]+$/.exec(settings.apiToken ?? '') ?? [];
  const named = (part?: string) => (part === '*' || part === '[]' ? undefined : part);
  const project = encodeURIComponent(settings.project ?? named(tokenProject) ?? 'default');
  const environment = encodeURIComponent(settings.environment ?? named(tokenEnvironment) ?? 'development');
  const flags = `/projects/${project}/features`;
  const inEnvironment = (flag: string) => `${flags}/${encodeURIComponent(flag)}/environments/${environment}`;

  const call = async (method: string, path: string, body?: object, tolerated: number[] = []) => {
    const reply = await requestUnleash(url, adminToken, `/admin${path}`, {
      method,
      headers: { 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    if (reply.ok || tolerated.includes(reply.status)) return reply;
    if (reply.status === 401) throw new InputError('Unleash refused UNLEASH_ADMIN_TOKEN (401)');
    const reason = /"message":"((?:[^"\\]|\\.){0,300})/.exec(reply.text)?.[1]?.replaceAll('\\"', '"');
    throw new InputError(`Unleash answered ${reply.status} to ${method} ${path}: ${reason ?? 'no reason'}`);
  };

  const strategies = async (flag: string) => {
    const { text } = await call('GET', `${inEnvironment(flag)}/strategies`);
    const all = validateJson(text, z.array(strategySchema), `The reply of ${url}`);
    return all.filter((strategy) => !strategy.disabled);
  };

  return {
    async create({ name, description, strategies: initial }) {
      if ((await call('GET', `${flags}/${encodeURIComponent(name)}`, undefined, [404])).ok) return false;
      // Fails on a misspelt environment before there is half a flag.
      await call('GET', `/environments/${environment}`, undefined, [403]);
      await call('POST', flags, { name, description, type: 'experiment' });
      for (const strategy of initial) await call('POST', `${inEnvironment(name)}/strategies`, strategy);
      // These only put the facets in Unleash's menus, so it is no failure if they exist or are not allowed.
      for (const [field, help] of Object.entries(FACET_FIELDS)) {
        await call('POST', '/context', { name: field, description: help }, [403, 409]);
      }
      return true;
    },
    strategies,
    async putStrategy(flag, position, strategy) {
      const id = (await strategies(flag))[position]?.id;
      const path = `${inEnvironment(flag)}/strategies`;
      await (id ? call('PUT', `${path}/${id}`, strategy) : call('POST', path, strategy));
    },
    async setEnabled(flag, enabled) {
      await call('POST', `${inEnvironment(flag)}/${enabled ? 'on' : 'off'}`);
    },
  };
}
