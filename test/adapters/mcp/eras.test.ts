import { describe, expect, test } from '@jest/globals';
import { FACTS_KEY } from '../../../src/adapters/driving/mcp/card-facts.js';
import { CARD, UI_EXTENSION } from '../../../src/adapters/driving/mcp/card.js';
import { listTools } from '../../../src/adapters/driving/mcp/tool-listing.js';
import { CATALOG } from '../../../src/domain/catalog.js';
import { mcpParts } from '../../../src/main/mcp/mcp-parts.js';
import { parseSettings } from '../../../src/settings/settings.js';
import { useTenant } from '../../support/harness.js';
import { CURRENT, ERAS, useReplicas } from '../../support/replicas.js';

const tenant = useTenant();
const team = useReplicas(tenant);

describe.each(ERAS)('a client of %s', (era) => {
  const connect = async (variables, options) =>
    (await team.start(variables).connect(era, options)).client;

  test('gets cards only if it shows them', async () => {
    const seen = async (client) => [
      (await client.listResources()).resources.map(({ uri }) => uri),
      (await client.listTools()).tools.find(({ name }) => name === 'suppa_my_work')._meta?.ui
        .resourceUri,
      (await client.callTool({ name: 'suppa_my_work' }))._meta?.[FACTS_KEY]?.kind,
    ];
    const client = await connect({}, { capabilities: { extensions: { [UI_EXTENSION]: {} } } });
    expect(await seen(client)).toEqual([[CARD.uri], CARD.uri, 'tasks']);
    expect((await client.readResource({ uri: CARD.uri })).contents[0].text).toContain('<script');
    expect(await seen(await connect())).toEqual([[], undefined, undefined]);
  });

  test('is told of progress', async () => {
    const agent = await team.start().connect(era);
    const seen = [];
    const args = {
      entity_name: 'Deals',
      record_ids: [1, 2],
      fields_json: { amount: 5 },
      confirm: true,
    };
    await agent.call('update_records', args, { onprogress: (progress) => seen.push(progress) });
    expect(seen.at(-1)).toMatchObject({ progress: 2, total: 2 });
  });

  test('gets one JSON item from search and fetch, which says that a list was cut', async () => {
    await tenant.insert('Tasks', { title: 'Zorya one' }, { title: 'Zorya two' });
    const client = await connect();
    async function only(name, args) {
      const { content } = await client.callTool({ name, arguments: args });
      expect(content).toHaveLength(1);
      return JSON.parse(content[0].text);
    }
    const { results, notes } = await only('search', { query: 'Zorya', limit: 1 });
    expect(notes).toContain('1 weaker matches remain: raise limit.');
    const [{ id, title, url }] = results;
    expect(await only('fetch', { id })).toMatchObject({ id, title, url, text: expect.any(String) });
  });

  test('completes and reads a task, a page and a schema', async () => {
    const [id] = await tenant.insert('Tasks', { title: 'Звіт: 100% за/рік' });
    const client = await connect();
    const { resourceTemplates } = await client.listResourceTemplates();
    async function completed(at, name, value) {
      const ref = { type: 'ref/resource', uri: resourceTemplates[at].uriTemplate };
      return (await client.complete({ ref, argument: { name, value } })).completion;
    }
    async function read(at, value) {
      const uri = resourceTemplates[at].uriTemplate.replace(/{.*}/, encodeURIComponent(value));
      return (await client.readResource({ uri })).contents[0].text;
    }
    const task = `${id}-Звіт-100-за-рік`;
    for (const typed of ['рік звіт', String(id), task])
      expect(await completed(0, 'id', typed)).toEqual({ values: [task], hasMore: false });
    expect((await completed(0, 'id', '')).hasMore).toBe(true);
    expect(await read(0, task)).toMatch(/^# Звіт: 100% за\/рік\n/);
    expect(await read(0, id)).toBe(await read(0, task));
    const { values } = await completed(1, 'id', '1');
    expect(await read(1, values[0])).toContain(
      (await tenant.ok('read_page', { page_id: 1 })).trim(),
    );
    expect((await completed(2, 'entity', 'dea')).values).toContain('Deals');
    expect(JSON.parse(await read(2, 'Deals'))).toEqual(
      await tenant.ok('describe_entity', { entity_name: 'Deals' }),
    );
  });

  test('reads a resource whole, however small an answer must be', async () => {
    const text = 'word '.repeat(2000).trim();
    const [id] = await tenant.insert('Tasks', { title: 'x', htmlDescription: `<p>${text}</p>` });
    const client = await connect({ SUPPA_MAX_RESULT_CHARS: '2000' });
    expect((await client.readResource({ uri: `suppa://tasks/${id}` })).contents[0].text).toContain(
      text,
    );
  });

  test('is told that a resource is missing or off limits', async () => {
    const client = await connect({ SUPPA_DENIED_ENTITIES: 'Pages' });
    for (const path of ['tasks/999999', 'tasks/1x', 'tasks/%', 'schemas/Nothing', 'users/1'])
      await expect(client.readResource({ uri: `suppa://${path}` })).rejects.toMatchObject({
        code: -32602,
      });
    await expect(client.readResource({ uri: 'suppa://pages/1' })).rejects.toThrow(
      'SUPPA_DENIED_ENTITIES',
    );
    const ref = { type: 'ref/resource', uri: 'suppa://pages/{id}' };
    await expect(client.complete({ ref, argument: { name: 'id', value: '' } })).rejects.toThrow(
      'SUPPA_DENIED_ENTITIES',
    );
  });

  test('gets the prompts', async () => {
    const client = await connect();
    const { messages } = await client.getPrompt({
      name: 'stand_up',
      arguments: { project: 'Сайт' },
    });
    expect(messages[0].content.text).toContain('the project "Сайт"');
    await expect(client.getPrompt({ name: 'notes_to_tasks' })).rejects.toMatchObject({
      code: -32602,
    });
  });
});

test('only the prompts may be cached for everybody', async () => {
  team.start();
  const lists = ['server/discover', 'tools/list', 'resources/list', 'resources/templates/list'];
  for (const method of lists)
    expect(await team.request(method)).toMatchObject({ ttlMs: 300_000, cacheScope: 'private' });
  expect(await team.request('prompts/list')).toMatchObject({ cacheScope: 'public' });
  expect(await team.request('resources/read', { uri: 'suppa://tasks/1' })).toMatchObject({
    ttlMs: 0,
    cacheScope: 'private',
  });
});

test('an unknown revision is told which one is served', async () => {
  expect(
    (await team.start().request('tools/list', {}, { version: '2031-01-01' })).error,
  ).toMatchObject({
    code: -32022,
    data: { supported: [CURRENT] },
  });
});

test('the bare names are listed only with sign-in, and fit the limit of tools', () => {
  const names = (launch, variables = {}) =>
    mcpParts(parseSettings(variables), {
      listing: listTools(CATALOG),
      ...launch,
    }).toolbox.listed.map(({ tool }) => tool.name);
  const bare = (...how) => names(...how).filter((name) => !name.startsWith('suppa_'));
  const signsIn = { isShared: true, signsIn: true };
  expect([bare({}), bare({ isShared: true }), bare(signsIn, { SUPPA_TOOLSETS: 'tasks' })]).toEqual([
    [],
    [],
    [],
  ]);
  expect(bare(signsIn)).toEqual(['search', 'fetch']);
  expect(bare(signsIn, { SUPPA_TOOLSETS: 'compact' })).toEqual(['search', 'fetch']);
  expect(names(signsIn).length).toBeLessThan(128);
});
