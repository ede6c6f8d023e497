import { expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';
import { setValues } from '../../../support/tenant-dump.js';

const tenant = useTenant({ rows: 30 });
const undo = () => tenant.applied('undo', { confirm: true });

const ASKED = {
  title: true,
  htmlDescription: true,
  watchers: { id: true },
  tags: { id: true },
  priority: { id: true },
};

test('copies every depth, unticked and at the first stage, and keeps local times across a change of the clocks', async () => {
  await setValues(tenant, 'Tasks', 1, { deadline: '2027-02-20T16:00:00Z' });
  for (const id of [2, 3, 4])
    await setValues(tenant, 'Tasks', id, { deadline: '2027-02-10T08:30:00Z' });
  await tenant.insert('Tasks', { title: 'Deep', parent: { id: 3 } });
  const { id, tasks } = await tenant.applied('copy_task', { task_id: 1, start: '2027-03-22' });
  expect(tasks.map(({ due }) => due)).toEqual([
    '2027-04-01T18:00+03:00',
    ...Array(3).fill('2027-03-22T10:30+02:00'),
    undefined,
  ]);
  expect([tasks[4].parent.id, new Set(tasks.map(({ stage }) => stage.name))]).toEqual([
    tasks[2].id,
    new Set(['Backlog']),
  ]);
  expect({ ...(await tenant.row('Tasks', id, ASKED)), id: 1 }).toEqual(
    await tenant.row('Tasks', 1, ASKED),
  );
  expect(
    await tenant.row('Tasks', id, {
      checklists: { isDone: true },
      comments: { id: true },
      approves: { id: true },
    }),
  ).toMatchObject({
    checklists: [{ isDone: false }, { isDone: false }],
    comments: [],
    approves: [],
  });
  expect(await undo()).toMatchObject({ undone: true, deleted: 7 });
});

test("a new assignee takes the task, and not somebody else's subtask", async () => {
  const { tasks } = await tenant.applied('copy_task', {
    task_id: 1,
    title: 'Again',
    assignee: 'Taras',
  });
  expect(tasks.slice(0, 2)).toMatchObject([
    { title: 'Again', assignedTo: { id: 2 } },
    { assignedTo: { id: 3 } },
  ]);
});
