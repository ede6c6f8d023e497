import { expect, test } from '@jest/globals';
import { refusedBy, useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const TASKS = { entity_name: 'Tasks' };
const REFUSED = refusedBy('SUPPA_MAX_BATCH_WRITES');

test('the batch limit counts the rows that a one-to-many field takes or drops', async () => {
  const titles = ['Parent', 'A', 'B', 'C', 'D'];
  const [parent, ...four] = await tenant.insert('Tasks', ...titles.map((title) => ({ title })));
  const agent = await tenant.connect({ SUPPA_MAX_BATCH_WRITES: '3' });
  const update = (children) => ({ ...TASKS, record_id: parent, fields_json: { children } });
  const fields_json = { title: 'New', children: four };
  tenant.requests.length = 0;
  expect(await agent.fails('update_record', update(four))).toMatchObject(REFUSED);
  expect(
    await agent.fails('update_records', { ...TASKS, record_ids: [parent], fields_json }),
  ).toMatchObject(REFUSED);
  expect(await agent.fails('create_record', { ...TASKS, fields_json })).toMatchObject(REFUSED);
  expect(tenant.writes()).toEqual([]);

  // Rows that stay where they are do not count.
  await agent.ok('update_record', { ...update(four.slice(0, 2)), confirm: true });
  await agent.ok('update_record', { ...update(four), confirm: true });
  expect(await agent.fails('update_record', update(null))).toMatchObject(REFUSED);
  const watchers = { ...TASKS, record_id: parent, fields_json: { watchers: [1, 2, 3, 4] } };
  await agent.ok('update_record', { ...watchers, confirm: true });
});
