import { getRequestListener } from '@hono/node-server';
import { afterAll, afterEach, beforeAll } from '@jest/globals';
import * as current from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { answerOverHttp } from '../../src/adapters/driving/mcp/http-answer.js';
import { listTools } from '../../src/adapters/driving/mcp/tool-listing.js';
import { CATALOG } from '../../src/domain/catalog.js';
import { mcpParts } from '../../src/main/mcp/mcp-parts.js';
import { parseSettings } from '../../src/settings/settings.js';
import { agentOf } from './harness.js';

export const CURRENT = '2026-07-28';
export const ERAS = ['2025-11-25', CURRENT];

const INFO = { name: 'test', version: '1' };
const listing = listTools(CATALOG);

/** The official client of an era, not yet connected, with the harness's helpers. */
export function clientOf(era, { person, capabilities, extensions } = {}) {
  const options = { capabilities: { ...(person && { elicitation: {} }), ...capabilities } };
  if (era !== CURRENT) {
    const client = new Client(INFO, options);
    if (person) client.setRequestHandler(ElicitRequestSchema, ({ params }) => person(params));
    return agentOf(client);
  }
  const client = new current.Client(INFO, {
    ...options,
    extensions,
    versionNegotiation: { mode: { pin: CURRENT } },
  });
  if (person) client.setRequestHandler('elicitation/create', ({ params }) => person(params));
  return { ...agentOf({ callTool: (call, _, how) => client.callTool(call, how) }), client };
}

function valuesInMemory() {
  const values = new Map();
  return {
    get: async (key) => values.get(key),
    set: async (key, value) => void values.set(key, value),
    add: async (key, value) => !values.has(key) && Boolean(values.set(key, value)),
    remove: async (key) => void values.delete(key),
  };
}

/**
 * Two replicas that share only a secret and some values, and take the requests in turn. The bearer
 * token stands for the caller's id.
 */
export function useReplicas(tenant) {
  const clients = [];
  let replicas, shared;
  let turn = 0;
  const server = createServer(
    getRequestListener(
      async (request, bindings) => {
        if (request.method !== 'POST') return new Response(null, { status: 405 });
        const caller = { id: request.headers.get('authorization'), secret: 'secret', shared };
        const replica = replicas[turn++ % 2];
        const callOptions = { ...replica.callOptions, connection: caller.id };
        const parts = { ...replica, callOptions, caller };
        return answerOverHttp(request, await request.json(), bindings, parts);
      },
      { overrideGlobalObjects: false },
    ),
  );
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));
  afterAll(() => void server.close().closeAllConnections());
  const url = () => new URL(`http://127.0.0.1:${server.address().port}/mcp`);

  const team = {
    start(variables = {}, { signsIn = true, operations } = {}) {
      const settings = parseSettings({ ...tenant.variables(), ...variables });
      const wiring = { operations, ports: { clock: tenant.clock } };
      replicas = [1, 2].map(() => mcpParts(settings, { listing, signsIn, wiring }));
      shared = signsIn ? valuesInMemory() : undefined;
      return team;
    },
    async connect(era, options) {
      const agent = clientOf(era, options);
      const Transport =
        era === CURRENT ? current.StreamableHTTPClientTransport : StreamableHTTPClientTransport;
      const requestInit = { headers: { authorization: 'Bearer olena' } };
      await agent.client.connect(new Transport(url(), { requestInit, fetch: options?.fetch }));
      clients.push(agent.client);
      return agent;
    },
    post: (message, headers) =>
      fetch(url(), {
        method: 'POST',
        headers: {
          authorization: 'Bearer olena',
          accept: 'application/json, text/event-stream',
          'content-type': 'application/json',
          ...headers,
        },
        body: JSON.stringify({ jsonrpc: '2.0', ...message }),
      }),
    /** One request of 2026-07-28, as it is on the wire. */
    async request(method, params = {}, { version = CURRENT, ...headers } = {}) {
      const _meta = {
        'io.modelcontextprotocol/protocolVersion': version,
        'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
      };
      const name = params.name ?? params.uri;
      const reply = await team.post(
        { id: 1, method, params: { ...params, _meta } },
        {
          'mcp-protocol-version': version,
          'mcp-method': method,
          ...(name && { 'mcp-name': name }),
          ...headers,
        },
      );
      const { result, error } = await reply.json();
      return result ?? { error };
    },
  };
  return team;
}
