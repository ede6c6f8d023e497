import { expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 1 });
const migrate = (args = {}) => tenant.ok('migrate_records_from_v1', { dry_run: false, ...args });
const migrateEntities = (args = {}) =>
  tenant.ok('migrate_entities_from_v1', { dry_run: false, ...args });

test('rows arrive with their relations, what stays behind is named, and a rerun writes nothing', async () => {
  await migrateEntities();
  tenant.requests.length = 0;
  expect([(await migrate({ dry_run: true })).warnings, tenant.writes()]).toEqual([
    [expect.stringContaining('cannot be undone')],
    [],
  ]);

  const { entities, left_behind } = await migrate();
  expect(
    entities.filter((one) => one.in_source !== one.created || one.created !== one.in_target),
  ).toEqual([]);
  expect(entities.reduce((sum, { created }) => sum + created, 0)).toBe(8);
  expect(left_behind.map(({ field, reason }) => `${field}: ${reason}`).sort()).toEqual([
    'manager: Users has no such record here',
    'place: its type has no match in 2.0',
    'status: the enum lacks the value',
  ]);
  const fields = {
    number: true,
    starts_on: true,
    status: { value: true },
    partner: { v1Id: true },
  };
  expect(await tenant.rows('Contracts', fields)).toMatchObject([
    {
      number: 'Д-1',
      starts_on: expect.stringMatching(/^2024-03-01/),
      status: { value: 'Active' },
      partner: { v1Id: expect.stringMatching(/1$/) },
    },
    { number: 'Д-2', status: null, partner: { v1Id: expect.stringMatching(/2$/) } },
  ]);
  expect(await tenant.rows('ContractPayments', { owner: { number: true } })).toMatchObject(
    Array(2).fill({ owner: { number: 'Д-1' } }),
  );

  tenant.requests.length = 0;
  await migrate();
  expect(tenant.writes()).toEqual([]);
});

test('a later run finds the rows of an earlier one by their 1.0 id, and can be undone', async () => {
  await migrateEntities();
  await migrate({ entity_names: 'Partners' });
  await migrate({ entity_names: 'Contracts' });
  const [contract] = await tenant.rows('Contracts', { partner: { name: true } });
  expect(contract.partner.name).toBe('Волинь Буд');

  await tenant.raw(`data/Contracts/update/${contract.id}`, { fields: { number: 'Edited' } });
  const number = async () => (await tenant.row('Contracts', contract.id, { number: true })).number;
  expect((await migrate({ entity_names: 'Contracts' })).entities[0]).toMatchObject({
    created: 0,
    updated: 1,
  });
  expect(await number()).toBe('Д-1');
  await tenant.ok('undo', { confirm: true });
  expect(await number()).toBe('Edited');
});

test('records need their entities first', async () => {
  expect(
    (await tenant.fails('migrate_records_from_v1', { entity_names: 'Partners' })).next,
  ).toContain('migrate_entities_from_v1');
});
