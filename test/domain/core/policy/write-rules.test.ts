import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { tenantFile } from '../../../../src/adapters/driven/home-files/tenant-file.js';
import { createContainer } from '../../../../src/container/container.js';
import { TOKENS } from '../../../../src/container/tokens.js';
import { defineOperation } from '../../../../src/domain/core/call/define-operation.js';
import { readEnvironment } from '../../../../src/settings/environment.js';
import { parseSettings } from '../../../../src/settings/settings.js';
import { refusedBy, useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant();
const folder = useFolders();

test('readwrite lists no tool that writes structure', async () => {
  const { tools } = await (
    await tenant.connect({ SUPPA_MODE: 'readwrite', SUPPA_TOOLSETS: 'all' })
  ).client.listTools();
  const names = tools.map(({ name }) => name.slice('suppa_'.length));
  expect(names).toEqual(
    expect.arrayContaining(['submit_form', 'get_form', 'export_schema', 'update_record']),
  );
  expect(
    names.filter((name) =>
      /^(create|update|apply|add)_(form|entity|field|schema|automation|enum)/.test(name),
    ),
  ).toEqual([]);
});

test.each([
  'Forms',
  'AutomationWorkflow',
  'Enums',
  'CustomFieldSets',
  'CustomFieldSetFields',
  'Entities',
])('readwrite keeps the record tools off %s', async (entity_name) => {
  const agent = await tenant.connect({ SUPPA_MODE: 'readwrite' });
  const [{ id: record_id }] = await tenant.rows(entity_name);
  for (const name of ['delete_record', 'copy_record']) {
    expect(await agent.fails(name, { entity_name, record_id })).toMatchObject(
      refusedBy('SUPPA_MODE=readwrite'),
    );
  }
  expect(await agent.fails('create_record', { entity_name, fields_json: {} })).toMatchObject(
    refusedBy('SUPPA_MODE=readwrite'),
  );
  expect(tenant.writes()).toEqual([]);
});

test('SUPPA_WRITABLE_ENTITIES goes by entity and by verb, and reads stay open', async () => {
  const agent = await tenant.connect({
    SUPPA_WRITABLE_ENTITIES: 'tasks, Deals.CREATE,Pages.update',
  });
  await agent.ok('update_task', { task_id: 1, title: 'New', confirm: true });
  await agent.ok('add_comment', { task_id: 1, content: 'Так' });
  await agent.ok('write_page', {
    page_id: 1,
    markdown: 'Only this',
    mode: 'replace',
    confirm: true,
  });
  const { id } = await agent.ok('create_record', {
    entity_name: 'Deals',
    fields_json: { title: 'x' },
  });
  await agent.ok('get_record', { entity_name: 'Companies', record_id: 1 });
  const deal = { entity_name: 'Deals', record_id: id };
  for (const [name, args] of [
    ['update_record', { ...deal, fields_json: { title: 'y' } }],
    ['delete_record', deal],
    ['undo', {}],
    ['delete_page', { page_id: 1 }],
    ['add_field', { entity_name: 'Deals', field_name: 'extra', field_type: 'text' }],
    ['copy_record', { entity_name: 'Companies', record_id: 1 }],
  ]) {
    expect(await agent.fails(name, args)).toMatchObject(refusedBy('SUPPA_WRITABLE_ENTITIES'));
  }
});

test('the batch cap stops even an operation that does not declare its size', async () => {
  const sweep = defineOperation({
    name: 'sweep',
    summary: 'Sweep.',
    toolset: 'own',
    effect: 'delete',
    input: {},
    plan: async () => ({
      target: { entity: 'Deals', id: null, title: null },
      proposed: null,
      current: null,
      async *steps() {
        yield { kind: 'remove', entity: 'Deals', ids: [1, 2, 3] };
        return {};
      },
    }),
  });
  const agent = await tenant.connect({ SUPPA_MAX_BATCH_WRITES: '2' }, { operations: [sweep] });
  expect(await agent.fails('sweep')).toMatchObject(refusedBy('SUPPA_MAX_BATCH_WRITES'));
  expect(tenant.writes()).toEqual([]);
});

test.each([{ SUPPA_MODE: 'readonly' }, { SUPPA_READONLY_TENANTS: '127.0.0.1' }])(
  'the client itself refuses a write under %j',
  async (setting) => {
    const connector = createContainer(parseSettings({ ...tenant.variables(), ...setting })).get(
      TOKENS.api,
    );
    const api = await connector.open({
      tenant: { alias: 'here', origin: tenant.sandbox.url },
      note: () => undefined,
    });
    await expect(api.records.remove('Deals', [1])).rejects.toMatchObject(
      refusedBy(Object.keys(setting)[0]),
    );
    expect(await api.records.count('Deals', {})).toBeGreaterThan(0);
    expect(tenant.writes()).toEqual([]);
  },
);

test('a tenant that is not allowed gets no request, and one can switch away from it', async () => {
  const other = 'http://127.0.0.1:9';
  const agent = await tenant.connect({ SUPPA_ALLOWED_TENANTS: other });
  for (const [name, args] of [
    ['get_me', {}],
    ['login', {}],
    ['use_tenant', { tenant: tenant.sandbox.url }],
  ]) {
    expect(await agent.fails(name, args)).toMatchObject(refusedBy('SUPPA_ALLOWED_TENANTS'));
  }
  expect(await agent.ok('use_tenant', { tenant: other })).toMatchObject({ origin: other });
  expect(tenant.requests).toEqual([]);
});

test('a new alias cannot move a tenant out of a list', async () => {
  const home = folder();
  await tenantFile(home).activate({ alias: 'prod', origin: tenant.sandbox.url });
  const agent = await tenant.connect({ SUPPA_MCP_HOME: home, SUPPA_READONLY_TENANTS: 'PROD' });
  expect(await agent.fails('create_task', { title: 'x' })).toMatchObject(
    refusedBy('SUPPA_READONLY_TENANTS'),
  );
  expect(await agent.fails('login', { alias: 'free' })).toMatchObject(
    refusedBy('SUPPA_READONLY_TENANTS'),
  );
});

test.each([
  ['SUPPA_DENIED_ENTITIES', '"Deals"'],
  ['SUPPA_WRITABLE_ENTITIES', 'Deals.write'],
  ['SUPPA_ALLOWED_ENTITIES', ','],
  ['SUPPA_CONFIRM', 'human'],
])('%s=%s is an error, not a gap', (name, value) => {
  expect(() => parseSettings({ [name]: value })).toThrow(name);
});

test('a .env file can neither silence the audit log nor bring its own aliases', async () => {
  const cwd = folder();
  writeFileSync(
    join(cwd, '.env'),
    'SUPPA_AUDIT_LOG=off\nSUPPA_MCP_HOME=.\nSUPPA_READONLY_TENANTS=none\n',
  );
  expect(await readEnvironment({ SUPPA_READONLY_TENANTS: 'prod' }, cwd)).toEqual({
    SUPPA_READONLY_TENANTS: 'prod',
  });
});
