import { describe, expect, test } from '@jest/globals';
import { useTenant } from '../../support/harness.js';

describe.each([
  ['by default', []],
  ['under every dialect', ['all']],
])('%s', (_name, dialects) => {
  const tenant = useTenant({ dialects });
  const named = (rows) => rows.map(({ entity_name, record_id }) => `${entity_name} ${record_id}`);

  async function deleteInTurn(...records) {
    for (const [entity_name, record_id] of records) {
      await tenant.clock.sleep(60_000);
      await tenant.applied('delete_record', { entity_name, record_id, confirm: true });
    }
  }

  test('the trash is one list, newest first, which pages and leads to a restore', async () => {
    await deleteInTurn(['Deals', 7], ['Tasks', 5], ['Companies', 2], ['Deals', 3]);
    const since = { since: 'today' };
    const all = await tenant.ok('list_deleted', since);
    expect(named(all)).toEqual(['Deals 3', 'Companies 2', 'Tasks 5', 'Deals 7']);
    expect(all[1].title).toBe('Карпатська кава');
    const page = await tenant.call('list_deleted', { ...since, limit: 2, offset: 1 });
    expect([page.value, page.notes]).toEqual([
      all.slice(1, 3),
      expect.stringContaining('offset=3'),
    ]);

    const { entity_name, record_id } = all[0];
    await tenant.applied('restore_record', { entity_name, record_id, confirm: true });
    expect(named(await tenant.ok('list_deleted', { ...since, entity_names: 'Deals' }))).toEqual([
      'Deals 7',
    ]);
  });

  test('a hidden entity stays out, and what an integrator key cannot see is named', async () => {
    await deleteInTurn(['Deals', 7], ['Tasks', 5], ['Companies', 2]);
    const agent = await tenant.connect({
      SUPPA_DENIED_ENTITIES: 'Deals',
      SUPPA_API_KEY: tenant.sandbox.integratorKey,
    });
    const { value, notes } = await agent.call('list_deleted', { since: 'today' });
    expect([named(value), notes]).toEqual([
      ['Companies 2'],
      expect.stringContaining('cannot see Tasks'),
    ]);
  });
});
