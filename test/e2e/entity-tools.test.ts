import { expect, test } from '@jest/globals';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useTenant } from '../support/harness.js';
import { bin, run, until, useFolders, withServer } from '../support/programs.js';

const tenant = useTenant();
const folder = useFolders();
const setting = (cwd, more) => ({
  cwd,
  env: {
    ...tenant.variables(),
    SUPPA_MCP_HOME: cwd,
    SUPPA_ENTITY_TOOLS: 'deals,Companies',
    ...more,
  },
});
const typedIn = async ({ client }) =>
  (await client.listTools()).tools.filter(({ name }) => /_(deals|companies)_/.test(name));

test('typed tools come from the saved manifest, and query, create and update', async () => {
  const place = setting(folder());
  expect((await run(bin('suppa'), ['entity-tools'], place)).json().tools).toHaveLength(6);
  tenant.requests.length = 0;
  await withServer(place, async (agent) => {
    const create = (await typedIn(agent)).find(({ name }) => name === 'suppa_deals_create');
    expect(tenant.requests).toEqual([]);
    expect(create.inputSchema).toMatchObject({
      required: ['title'],
      properties: {
        amount: { type: 'number' },
        isKey: { type: 'boolean' },
        stage: { enum: expect.arrayContaining(['won']) },
      },
    });
    const { id } = await agent.ok('deals_create', {
      title: 'Нова',
      code: '007',
      amount: 1e7,
      stage: 'won',
      company: 'Дніпро Агро',
      channels: 'web,phone',
    });
    expect(
      await agent.ok('deals_query', { amount_from: 1e7, stage: 'won', channels: 'web' }),
    ).toMatchObject([{ id, code: '007' }]);
    expect(await agent.ok('deals_update', { record_id: id, clear: 'amount' })).toMatchObject({
      confirmation_required: true,
      proposed_changes: { amount: null },
    });
    expect(
      (await agent.ok('companies_create', { name: 'Нова', city: 'Київ', custom_district: 'Поділ' }))
        .customFields.district,
    ).toBe('Поділ');
  });
  await withServer(
    setting(place.cwd, { SUPPA_MODE: 'readonly', SUPPA_DENIED_ENTITIES: 'Companies' }),
    async (agent) => {
      expect((await typedIn(agent)).map(({ name }) => name)).toEqual(['suppa_deals_query']);
    },
  );
});

test('a manifest that is missing or stale is named, and refreshed in the background', async () => {
  const place = setting(folder());
  const withTypo = setting(place.cwd, { SUPPA_ENTITY_TOOLS: 'Daels,deals,Companies' });
  const path = join(
    place.cwd,
    'entity-tools',
    `${new URL(tenant.sandbox.url).host.replace(':', '_')}.json`,
  );
  await withServer(withTypo, async (agent) => {
    expect(agent.client.getInstructions()).toContain('are missing');
    await until(() => existsSync(path) && readFileSync(path, 'utf8').includes('companies_query'));
  });
  writeFileSync(
    path,
    readFileSync(path, 'utf8').replaceAll(/"savedAt": "\d{4}/g, '"savedAt": "2020'),
  );
  await withServer(place, async (agent) => {
    expect(agent.client.getInstructions()).toContain('are stale');
    expect(await typedIn(agent)).toHaveLength(6);
    await until(() => !readFileSync(path, 'utf8').includes('"2020-'));
  });
});
