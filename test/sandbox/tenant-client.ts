import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import { startSandbox } from '../../src/sandbox/index.js';
import type { Sandbox, SandboxOptions } from '../../src/sandbox/index.js';

export const NOW = new Date('2026-06-15T09:00:00Z');

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the tests assert the shapes
export type Json = any;

export interface Reply {
  status: number;
  body: Json;
}

export function where(field: string, comparator: string, value?: unknown): Json {
  return { operator: 'and', filters: [{ field, comparator, value }] };
}

export function refusal(statusCode: number, message: unknown): Reply {
  return { status: statusCode, body: { statusCode, message } };
}

export async function send(url: string, token: string, body?: unknown): Promise<Reply> {
  const headers: Record<string, string> = { authorization: `Bearer ${token}` };
  const isJson = body !== undefined && !(body instanceof FormData);
  if (isJson) headers['content-type'] = 'application/json; charset=UTF-8';
  const response = await fetch(url, {
    method: body === undefined ? 'GET' : 'POST',
    headers,
    body: isJson ? JSON.stringify(body) : body,
  });
  const text = await response.text();
  return { status: response.status, body: text === '' ? undefined : JSON.parse(text) };
}

/** Plain HTTP calls to one sandbox. */
class TenantClient {
  sandbox!: Sandbox;

  call(path: string, body?: unknown, token = this.sandbox.token): Promise<Reply> {
    return send(`${this.sandbox.url}/api/core/${path}`, token, body);
  }

  async ok(path: string, body?: unknown): Promise<Json> {
    const reply = await this.call(path, body);
    if (reply.status > 201) throw new Error(`${path}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }

  select(entity: string, query: Json): Promise<Json[]> {
    const defaults = { getAccessByFields: false, orderBy: [{ field: 'id', order: 'asc' }] };
    return this.ok(`data/${entity}/select?markAsView=false`, { ...defaults, ...query });
  }

  async column(entity: string, field: string, query: Json = {}): Promise<Json[]> {
    const rows = await this.select(entity, { fields: { [field]: true }, ...query });
    return rows.map((row) => row[field]);
  }

  async get(entity: string, id: number, fields?: Json): Promise<Json> {
    return (await this.select(entity, { conditions: where('id', '=', id), fields }))[0];
  }

  async find(entity: string, field: string, value: unknown): Promise<{ id: number }> {
    const [id] = await this.column(entity, 'id', { conditions: where(field, '=', value) });
    if (id === undefined) throw new Error(`No ${entity} row has ${field} ${String(value)}`);
    return { id };
  }

  insert(entity: string, ...fields: Json[]): Promise<Json[]> {
    return this.ok(`data/${entity}/insert`, { fields });
  }

  update(entity: string, id: number, fields: Json): Promise<Json> {
    return this.ok(`data/${entity}/update/${id}`, { fields });
  }
}

/** One sandbox for the file, back at its seed before each test. */
export function useTenant(options: SandboxOptions = {}): TenantClient {
  const client = new TenantClient();
  beforeAll(async () => {
    client.sandbox = await startSandbox({ now: () => NOW, ...options });
  });
  beforeEach(() => client.sandbox.reset());
  afterAll(() => client.sandbox.close());
  return client;
}
