import { expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';
import { remove, setValues } from '../../../support/tenant-dump.js';

const tenant = useTenant({ rows: 30 });
const is = (field, value) => [{ field, comparator: '=', value }];
const undo = () => tenant.applied('undo', { confirm: true });

const TO_ANNA = { from: 'Taras', to: 'Anna Miller' };
const count = async (entity, field) => (await tenant.rows(entity, {}, is(`${field}.id`, 2))).length;

test('moves duties, leaves history and closed tasks, names what is shared, and is one undo', async () => {
  await setValues(tenant, 'Deals', 1, { owner: { id: 2 } });
  await setValues(tenant, 'Tasks', 5, { author: { id: 2 } });
  await setValues(tenant, 'Docs', 1, { editUsers: [{ id: 2 }] });
  const counts = () =>
    Promise.all([
      count('Tasks', 'assignedTo'),
      count('Tasks', 'watchers'),
      count('Deals', 'owner'),
      count('Tasks', 'author'),
      count('Docs', 'editUsers'),
    ]);
  const [before, preview] = [await counts(), await tenant.ok('hand_over', TO_ANNA)];
  expect(preview.proposed_changes.handed_over).toContainEqual({
    entity: 'Tasks',
    field: 'assignedTo',
    count: before[0] - 1,
  });
  expect(preview.warnings.join()).toContain('Company Handbook');
  await tenant.applied('hand_over', {
    ...TO_ANNA,
    confirm: true,
    preview_id: preview.preview_id,
  });
  expect(await counts()).toEqual([1, 0, 0, before[3], 1]);
  await undo();
  expect(await counts()).toEqual(before);
});

test('takes ids, and leaves a closed deal and the fields that are not named', async () => {
  await setValues(tenant, 'Deals', 1, { owner: { id: 2 }, closedAt: '2027-01-01T10:00:00Z' });
  const { handed_over } = await tenant.applied('hand_over', {
    from: '2',
    to: '3',
    fields: 'assignedTo,owner',
    confirm: true,
  });
  expect(handed_over).toEqual([{ entity: 'Tasks', field: 'assignedTo', count: 5 }]);
});

test('finds a person whose account is deleted already', async () => {
  await remove(tenant, 'Users', 2);
  const { handed_over } = await tenant.applied('hand_over', {
    ...TO_ANNA,
    entity_names: 'Tasks',
    include_closed: true,
    confirm: true,
  });
  expect(handed_over).toEqual([
    { entity: 'Tasks', field: 'assignedTo', count: 6 },
    { entity: 'Tasks', field: 'watchers', count: 1 },
  ]);
});
