import { describe, expect, test } from '@jest/globals';
import { useFaultProxy } from '../../../support/fault-proxy.js';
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

  tenant.clock.advance(1000);
  await tenant.raw(`data/Contracts/update/${contract.id}`, { fields: { number: 'Edited' } });
  const number = async () => (await tenant.row('Contracts', contract.id, { number: true })).number;
  const again = async (args) => (await migrate({ entity_names: 'Contracts', ...args })).entities[0];
  expect([await again(), await number()]).toMatchObject([{ updated: 0, conflicts: 1 }, 'Edited']);
  expect([await again({ overwrite_newer: true }), await number()]).toMatchObject([
    { created: 0, updated: 1 },
    'Д-1',
  ]);
  await tenant.ok('undo', { confirm: true });
  expect(await number()).toBe('Edited');
});

test('a preview shows the values, and a record deleted in 2.0 stays deleted', async () => {
  await migrateEntities();
  const partners = (args) => migrate({ entity_names: 'Partners', ...args });
  expect((await partners({ dry_run: true })).proposed_changes.sample_new).toContainEqual(
    expect.objectContaining({ new: expect.objectContaining({ name: 'Волинь Буд' }) }),
  );
  await partners();
  await tenant.ok('delete_record', { entity_name: 'Partners', record_id: 1, confirm: true });
  expect(
    await tenant.applied('migrate_records_from_v1', { entity_names: 'Partners', dry_run: false }),
  ).toMatchObject({
    entities: [{ created: 0, conflicts: 1, in_target: 1 }],
    left_behind: [{ reason: expect.stringContaining('deleted record') }],
  });
});

describe('while 1.0 is in use', () => {
  const proxy = useFaultProxy({
    sandbox: {
      get url() {
        return tenant.sandbox.v1Url;
      },
    },
  });
  let rows;
  async function migrateRows(afterPage = () => undefined) {
    proxy.clear();
    proxy.on(/instances\/search/, ({ body: { offset, limit } }) => {
      const body = rows.slice(offset, offset + limit);
      afterPage(offset);
      return { body };
    });
    const agent = await tenant.connect({ SUPPA_V1_BASE_URL: proxy.url });
    return (
      await agent.applied('migrate_records_from_v1', { entity_names: 'Partners', dry_run: false })
    ).entities[0];
  }

  test('a row that moves onto a page that was read is fetched all the same', async () => {
    await migrateEntities();
    rows = Array.from({ length: 502 }, (_, at) => ({ id: `p${at}`, name: `P${at}` }));
    await migrateRows(() => rows.length === 502 && rows.shift());
    expect(
      await tenant.rows('Partners', {}, [{ field: 'name', comparator: '=', value: 'P500' }]),
    ).toHaveLength(1);
  });

  test("a run does not take an earlier run's update for somebody's edit", async () => {
    await migrateEntities();
    const outcomes = [];
    for (const name of ['First', 'Second', 'Third']) {
      rows = [{ id: 'p', name }];
      tenant.clock.advance(60_000);
      outcomes.push(await migrateRows());
    }
    expect(outcomes).toMatchObject([{ created: 1 }, { updated: 1 }, { updated: 1 }]);
  });
});

test('records need their entities first', async () => {
  expect(
    (await tenant.fails('migrate_records_from_v1', { entity_names: 'Partners' })).next,
  ).toContain('migrate_entities_from_v1');
});
