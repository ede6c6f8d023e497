import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { NodeTransport } from '../../src/adapters/driven/suppa-http/transport.js';
import { earlierServer } from '../../src/adapters/driving/mcp/earlier/earlier-server.js';
import { listTools } from '../../src/adapters/driving/mcp/tool-listing.js';
import { CATALOG } from '../../src/domain/catalog.js';
import { mcpParts } from '../../src/main/mcp/mcp-parts.js';
import { startSandbox } from '../../src/sandbox/index.js';
import { parseSettings } from '../../src/settings/settings.js';
import { directApps, readDirectly } from './direct-reads.js';
import { askSandbox } from './exchange.js';
import { ISOLATION } from './isolation.js';
import { ManualClock } from './manual-clock.js';
import { googleToken } from './sign-in.js';

/** Noon in Kyiv. */
export const NOW = '2027-01-20T10:00:00.000Z';

const VALIDATOR = new AjvJsonSchemaValidator();

let builtIn;
/** Listing the catalogue takes longer than most tests do. */
export const listingOf = (operations = CATALOG) =>
  operations === CATALOG ? (builtIn ??= listTools(CATALOG)) : listTools(operations);

/** A real MCP client on the real server, with helpers that read its answers. */
export async function connect(
  variables,
  { clock = new ManualClock(NOW), person, capabilities, ...wiring } = {},
) {
  const operations = wiring.operations ?? CATALOG;
  const parts = mcpParts(
    parseSettings({ ...ISOLATION, SUPPA_MCP_HOME: process.env.SUPPA_MCP_HOME, ...variables }),
    {
      listing: listingOf(operations),
      wiring: { ...wiring, operations, ports: { clock, ...wiring.ports } },
    },
  );
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  const client = new Client(
    { name: 'test', version: '1' },
    { jsonSchemaValidator: VALIDATOR, capabilities: person ? { elicitation: {} } : capabilities },
  );
  if (person) client.setRequestHandler(ElicitRequestSchema, ({ params }) => person(params));
  await Promise.all([earlierServer(parts).connect(theirs), client.connect(ours)]);
  return agentOf(client);
}

export function agentOf(client) {
  async function call(name, args = {}, options = undefined) {
    const result = await client.callTool(
      { name: `suppa_${name}`, arguments: args },
      undefined,
      options,
    );
    const [text, notes = ''] = result.content.map((block) => block.text);
    const isError = result.isError === true;
    const isText =
      ['read_page', 'read_file'].includes(name) ||
      /markdown|mermaid|yaml|typescript/.test(args.format);
    const value = isText && !isError ? text : JSON.parse(text);
    return { value, text, notes, isError, content: result.content };
  }
  /** As an agent does whose user agrees: if the call answers with a preview, it applies that. */
  async function insist(name, args = {}, options = undefined) {
    const answer = await call(name, args, options);
    if (!answer.notes.includes('Nothing was written, since')) return answer;
    return call(name, { ...args, preview_id: answer.value.preview_id }, options);
  }
  return {
    client,
    call,
    insist,
    /** The value of such a call. */
    async applied(name, args = {}) {
      const answer = await insist(name, args);
      if (answer.isError) throw new Error(`${name} failed: ${answer.text}`);
      return answer.value;
    },
    /** The value of a call that must succeed. */
    async ok(name, args = {}) {
      const answer = await call(name, args);
      if (answer.isError) throw new Error(`${name} failed: ${answer.text}`);
      return answer.value;
    },
    /** The error of a call that must fail. */
    async fails(name, args = {}) {
      const answer = await call(name, args);
      if (!answer.isError) throw new Error(`${name} did not fail: ${answer.text}`);
      return answer.value.error;
    },
  };
}

export const isWrite = ({ method, path }) =>
  method !== 'GET' &&
  !/\/(search|select|oauth2|refresh-token|resolve)(\?|$)|^\/api\/instances\/search\//.test(path);

/** A sandbox for one test file, back at its seed and with a new client before each test. */
export function useTenant({ onRequest, directReads = false, ...options } = {}) {
  // One for all the file's clients, which then share their connections.
  const sockets = new NodeTransport();
  const transport = { exchange: (asked) => readDirectly(asked) ?? sockets.exchange(asked) };
  const tenant = {
    sandbox: undefined,
    clock: undefined,
    agent: undefined,
    requests: [],
    writes: () => tenant.requests.filter(isWrite),
    variables: () => ({
      ...ISOLATION,
      SUPPA_MCP_HOME: process.env.SUPPA_MCP_HOME,
      SUPPA_BASE_URL: tenant.sandbox.url,
      SUPPA_API_KEY: tenant.sandbox.token,
      SUPPA_V1_BASE_URL: tenant.sandbox.v1Url,
      SUPPA_V1_API_KEY: tenant.sandbox.v1Token,
    }),
    connect: (variables = {}, wiring = {}) =>
      connect(
        { ...tenant.variables(), ...variables },
        { clock: tenant.clock, transport, ...wiring },
      ),

    call: (name, args) => tenant.agent.call(name, args),
    ok: (name, args) => tenant.agent.ok(name, args),
    insist: (name, args) => tenant.agent.insist(name, args),
    applied: (name, args) => tenant.agent.applied(name, args),
    fails: (name, args) => tenant.agent.fails(name, args),

    /** What a sign-in with Google gives: a short-lived token and a single-use one. */
    async signIn(user = 1) {
      const { url } = tenant.sandbox;
      const token = await googleToken(url, 'test', user);
      const reply = await fetch(`${url}/api/auth/accounts/oauth2`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ token, clientId: 'test', clientUrl: new URL(url).host }),
      });
      tenant.requests.splice(-2);
      const { access, refresh } = await reply.json();
      if (access) return { accessToken: access.token, refreshToken: refresh.token };
      return Object.fromEntries(reply.headers.getSetCookie().map((line) => line.split(/[=;]/, 2)));
    },

    raw: (path, body) =>
      askSandbox(tenant.sandbox, path, body).finally(() => tenant.requests.pop()),
    rows: (entity, fields, filters = []) =>
      tenant.raw(`data/${entity}/select`, {
        fields: { id: true, ...fields },
        conditions: { operator: 'and', filters },
        orderBy: [{ field: 'id', order: 'asc' }],
        getAccessByFields: false,
      }),
    row: async (entity, id, fields) =>
      (await tenant.rows(entity, fields, [{ field: 'id', comparator: '=', value: id }]))[0],
    idOf: async (entity, field, value) =>
      (await tenant.rows(entity, {}, [{ field, comparator: '=', value }]))[0].id,
    insert: async (entity, ...rows) =>
      (await tenant.raw(`data/${entity}/insert`, { fields: rows })).map((row) => row.id),
  };
  let isWrittenTo = false;
  beforeAll(async () => {
    tenant.clock = new ManualClock(NOW);
    tenant.sandbox = await startSandbox({
      now: () => tenant.clock.now(),
      onRequest(request) {
        tenant.requests.push(request);
        onRequest?.(request);
        isWrittenTo ||= isWrite(request) || !/core\/(data|schema|custom-fields)/.test(request.path);
      },
      ...options,
    });
    if (directReads) directApps.set(tenant.sandbox.url, tenant.sandbox.app);
  });
  beforeEach(async () => {
    // Seeding takes longer than most tests do.
    const isAsSeeded = !isWrittenTo && tenant.clock.now().toISOString() === NOW;
    tenant.clock = new ManualClock(NOW);
    if (!isAsSeeded) tenant.sandbox.reset();
    isWrittenTo = false;
    for (const name of ['journal', 'previews', 'audit.jsonl'])
      rmSync(join(process.env.SUPPA_MCP_HOME, name), { recursive: true, force: true });
    tenant.requests.length = 0;
    tenant.agent = await tenant.connect();
  });
  afterAll(() => {
    directApps.delete(tenant.sandbox.url);
    return tenant.sandbox.close();
  });
  return tenant;
}

export const changeIdIn = (text) => /change_id: (\w+)/.exec(text)?.[1];

export const titles = (rows) => rows.map((row) => row.title);
export const ids = (rows) => rows.map((row) => row.id);

export const refusedBy = (setting) => ({
  code: 'refused_by_policy',
  message: expect.stringContaining(setting),
});
