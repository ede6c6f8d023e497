import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { useFaultProxy } from '../../../support/fault-proxy.js';
import { changeIdIn, useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 60 });
const proxy = useFaultProxy(tenant);
const newFolder = useFolders();

const HOUR = 3_600_000;
const YES = { confirm: true };
const DEALS = { entity_name: 'Deals' };
const titleOf = async (id) => (await tenant.row('Tasks', id, { title: true })).title;

async function cancelled(agent, name, args, pattern = /update|insert|remove/) {
  const cancel = new AbortController();
  proxy.on(pattern, ({ forward }) => (cancel.abort(), forward()), 1);
  await expect(agent.call(name, args, { signal: cancel.signal })).rejects.toThrow();
}

describe('a repeat', () => {
  const comment = { task_id: 1, content: 'Twice' };
  const comments = () =>
    tenant.rows('TasksComments', {}, [{ field: 'content', comparator: 'like', value: '%Twice%' }]);

  test('of an answered call is a new change, and so is one after a cancelled call was answered', async () => {
    const agent = await proxy.connect();
    await cancelled(agent, 'add_comment', comment);
    const { value, notes } = await agent.call('add_comment', comment);
    expect([await comments(), notes]).toEqual([
      [{ id: value.id }],
      expect.stringContaining('Nothing was written'),
    ]);
    await agent.ok('add_comment', comment);
    await agent.ok('add_comment', comment);
    expect(await comments()).toHaveLength(3);
  });

  test('of a cancelled undo does not undo the change before', async () => {
    const agent = await proxy.connect();
    for (const title of ['One', 'Two'])
      await agent.ok('update_task', { task_id: 1, title, ...YES });
    await cancelled(agent, 'undo', YES);
    expect(await agent.ok('undo', YES)).toMatchObject({ undone: true });
    expect((await tenant.row('Tasks', 1, { title: true })).title).toBe('One');
  });

  test('is written anew if the caller has changed the same record since', async () => {
    const agent = await proxy.connect();
    const rename = (title) => ({ task_id: 1, title, ...YES });
    await cancelled(agent, 'update_task', rename('One'));
    await agent.ok('update_task', rename('Two'));
    await agent.ok('update_task', rename('One'));
    expect((await tenant.row('Tasks', 1, { title: true })).title).toBe('One');
  });

  test('shifts each deadline once, as one change that undo takes back whole', async () => {
    const agent = await proxy.connect({ SUPPA_PARALLEL_WRITES: '1' });
    const deadlines = async () =>
      (await tenant.rows('Tasks', { deadline: true }))
        .slice(0, 8)
        .map(({ deadline }) => deadline && Date.parse(deadline));
    const [before, args] = [
      await deadlines(),
      { task_ids: '1,2,3,4,5,6,7,8', shift_deadline: '+1d', ...YES },
    ];
    await cancelled(agent, 'update_tasks', args, /update\/3$/);
    const { notes } = await agent.call('update_tasks', args);
    expect(notes).toContain('cancelled halfway');
    expect(await deadlines()).toEqual(before.map((time) => time && time + 24 * HOUR));
    expect(await agent.ok('undo', { change_id: changeIdIn(notes), ...YES })).toMatchObject({
      undone: true,
    });
    expect(await deadlines()).toEqual(before);
  });

  test('is written anew after a batch over the same rows, but not after one over others', async () => {
    const agent = await proxy.connect();
    const set = (code, record_ids = '1,2') => ({
      ...DEALS,
      record_ids,
      fields_json: { code },
      ...YES,
    });
    await cancelled(agent, 'update_records', set('A'));
    await agent.ok('update_records', set('B', '2,3'));
    await agent.ok('update_records', set('A'));
    expect((await tenant.row('Deals', 2, { code: true })).code).toBe('A');

    await cancelled(agent, 'add_comment', comment);
    await agent.ok('update_task', { task_id: 1, title: 'Other', ...YES });
    await agent.ok('add_comment', comment);
    expect(await comments()).toHaveLength(1);
  });

  test('is written anew if its file was saved again', async () => {
    const [agent, file_path] = [await proxy.connect(), join(newFolder(), 'deals.csv')];
    const args = { ...DEALS, file_path, key_fields: 'id', ...YES };
    writeFileSync(file_path, 'id,code\n1,A');
    await cancelled(agent, 'import_records', args);
    writeFileSync(file_path, 'id,code\n1,BB');
    await agent.ok('import_records', args);
    expect((await tenant.row('Deals', 1, { code: true })).code).toBe('BB');
  });

  test('does not apply the preview with which the first call answers', async () => {
    const args = { ...DEALS, filters_json: { field: 'id', comparator: '<=', value: 50 }, ...YES };
    const both = await Promise.all([1, 2].map(() => tenant.ok('delete_records', args)));
    expect(both.map((answer) => answer.confirmation_required)).toEqual([true, true]);
    expect(tenant.writes()).toEqual([]);
  });

  test('of an undo that had only conflicts does not undo the change before', async () => {
    await tenant.ok('update_task', { task_id: 2, title: 'Kept', ...YES });
    await tenant.ok('update_task', { task_id: 1, title: 'Mine', ...YES });
    await tenant.raw('data/Tasks/update/1', { fields: { title: 'Theirs' } });
    await Promise.all([1, 2].map(() => tenant.call('undo', YES)));
    expect(await titleOf(2)).toBe('Kept');
  });
});

describe("one window's undo", () => {
  async function twoWindows() {
    const windows = [await proxy.connect(), await proxy.connect()];
    for (const [at, agent] of windows.entries())
      await agent.ok('update_task', { task_id: at + 1, title: 'Mine', ...YES });
    return windows;
  }

  test("is no repeat of another's", async () => {
    const [one, other] = await twoWindows();
    await cancelled(one, 'undo', YES);
    await other.ok('undo', YES);
    expect(await titleOf(2)).not.toBe('Mine');
  });

  test("is not bound by another's preview, and does not use it up", async () => {
    const [one, other] = await twoWindows();
    const { preview_id } = await one.ok('undo', {});
    expect(await other.ok('undo', YES)).toMatchObject({ undone: true });
    expect(await titleOf(1)).toBe('Mine');
    await one.ok('undo', { ...YES, preview_id });
    expect(await titleOf(1)).not.toBe('Mine');
  });
});
