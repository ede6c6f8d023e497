import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 5 });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const load = (entity_name, content, more = {}) =>
  tenant.applied('import_records', { entity_name, content, dry_run: false, ...more });
const planned = async (...args) =>
  (await load(args[0], args[1], { ...args[2], dry_run: true })).proposed_changes;
const edit = (entity, id, fields) => tenant.raw(`data/${entity}/update/${id}`, { fields });
const remove = (entity_name, record_id) =>
  tenant.ok('delete_record', { entity_name, record_id, confirm: true });
const amountOf = async (id) => (await tenant.row('Deals', id, { amount: true })).amount;
const BY_ID = { key_fields: 'id' };

describe('a record that was changed after its row was exported', () => {
  async function exported(name = 'deals.csv') {
    const output_path = join(folder(), name);
    await tenant.ok('export_records', { entity_name: 'Deals', output_path });
    tenant.clock.advance(60_000);
    await edit('Deals', 5, { amount: 555 });
    return output_path;
  }

  test('is left alone and named, unless overwrite_newer is given', async () => {
    const file_path = await exported();
    const { title } = await tenant.row('Deals', 1, { title: true });
    writeFileSync(file_path, readFileSync(file_path, 'utf8').replace(title, 'Renamed'));
    const run = (more) => load('Deals', undefined, { file_path, ...BY_ID, ...more });
    expect(await run()).toMatchObject({
      updated: 1,
      unchanged: 3,
      failed: 1,
      conflicts: { count: 1, rows: '6' },
      refusals: [{ row: 6, reason: expect.stringMatching(/record 5.*overwrite_newer/) }],
    });
    expect(await amountOf(5)).toBe(555);
    expect(await run({ overwrite_newer: true })).toMatchObject({ updated: 1, failed: 0 });
    expect(await amountOf(5)).not.toBe(555);
  });

  test.each(['deals.xlsx', 'deals.jsonl'])('is told in %s too', async (name) => {
    const file_path = await exported(name);
    expect(await load('Deals', undefined, { file_path, ...BY_ID })).toMatchObject({
      updated: 0,
      unchanged: 4,
      conflicts: { count: 1 },
    });
  });

  test('is told from one whose time has only lost its seconds', async () => {
    tenant.clock.advance(42_500);
    await edit('Deals', 1, { amount: 1 });
    const at = (time) => load('Deals', `id;amount;updatedAt\n1;2;20.01.2027 ${time}`, BY_ID);
    expect([await at('11:59'), await at('12:00')]).toMatchObject([{ updated: 0 }, { updated: 1 }]);
  });
});

test('a value that a colleague changes while the import runs is kept', async () => {
  const agent = await proxy.connect();
  proxy.on(/insert/, async ({ forward }) => (await edit('Deals', 1, { amount: 9 }), forward()));
  const { code } = await tenant.row('Deals', 1, { code: true });
  const content = `code,title,amount\nNEW,a,1\n${code},b,2`;
  const args = { entity_name: 'Deals', content, key_fields: 'code', dry_run: false };
  expect(await agent.ok('import_records', args)).toMatchObject({
    created: 1,
    conflicts: { rows: '3' },
  });
  expect(await amountOf(1)).toBe(9);
});

test('an empty cell over a value is counted and named, and is no unchanged row', async () => {
  await edit('Deals', 2, { amount: null, isKey: false });
  const content = 'id,amount,isKey\n1,,\n2,,';
  const { value, notes } = await tenant.call('import_records', {
    entity_name: 'Deals',
    content,
    ...BY_ID,
    dry_run: false,
  });
  expect(value).toMatchObject({
    unchanged: 1,
    not_cleared: { count: 1, rows: '2', columns: expect.arrayContaining(['amount']) },
  });
  expect(notes).toContain('clear_empty');
  expect(
    (await load('Deals', content, { ...BY_ID, clear_empty: true })).not_cleared,
  ).toBeUndefined();
  expect(await amountOf(1)).toBeNull();
});

describe('a unique field', () => {
  const FIRMS = 'name,taxId\nЯвір,11111111\nДуб,22222222';

  test('keeps two firms of one name apart', async () => {
    await load('Companies', FIRMS);
    expect(
      await load('Companies', 'name,taxId\nЯвір,33333333', { key_fields: 'name' }),
    ).toMatchObject({
      updated: 0,
      refusals: [{ reason: expect.stringMatching(/another taxId.*11111111/) }],
    });
    const id = await tenant.idOf('Companies', 'taxId', '11111111');
    expect(await load('Companies', `id,taxId\n${id},33333333`, BY_ID)).toMatchObject({
      updated: 1,
    });
  });

  test('clashes in the preview, with a record and with another row', async () => {
    await load('Companies', FIRMS);
    expect(
      await planned('Companies', 'name,taxId\nA,11111111\nB,44444444\nC,44444444'),
    ).toMatchObject({
      create: 1,
      conflicts: { rows: '2, 4' },
      refusals: [
        { reason: expect.stringContaining('another record') },
        { reason: expect.stringContaining('in row 3') },
      ],
    });
  });

  test('may take the value that an earlier row gives up', async () => {
    const [a, b] = await tenant.insert(
      'Companies',
      { name: 'A', taxId: '11111111' },
      { name: 'B' },
    );
    expect(await load('Companies', `id,taxId\n${a},55555555\n${b},11111111`, BY_ID)).toMatchObject({
      updated: 2,
      failed: 0,
    });
  });

  test.each(['taxId', 'name'])(
    'held by an undone import offers its records back, by %s',
    async (key_fields) => {
      await load('Companies', FIRMS, { key_fields });
      await tenant.ok('undo', { confirm: true });
      const again = FIRMS.replace('name,taxId', 'name,taxId,city').replaceAll(/\d$/gm, '$&,Луцьк');
      expect(await planned('Companies', again, { key_fields })).toMatchObject({
        create: 0,
        refusals: Array(2).fill({ reason: expect.stringContaining('if_deleted=restore') }),
      });
      expect(await load('Companies', again, { key_fields, if_deleted: 'restore' })).toMatchObject({
        created: 0,
        restored: 2,
        failed: 0,
      });
      const inLutsk = () =>
        tenant.rows('Companies', {}, [{ field: 'city', comparator: '=', value: 'Луцьк' }]);
      expect(await inLutsk()).toHaveLength(2);
      expect(await tenant.ok('undo', { confirm: true })).toMatchObject({ undone: true });
      expect(await inLutsk()).toHaveLength(0);
    },
  );
});

describe('a key that matches a deleted record', () => {
  test('makes no duplicate unless it is told to', async () => {
    const { code } = await tenant.row('Deals', 1, { code: true });
    await remove('Deals', 1);
    for (const [content, key_fields] of [
      [`code,title\n${code},x`, 'code'],
      ['id,title\n1,x', 'id'],
    ])
      expect(await load('Deals', content, { key_fields })).toMatchObject({
        created: 0,
        refusals: [
          { reason: expect.stringMatching(/deleted record \(record 1\).*if_deleted=restore/) },
        ],
      });
    expect(
      await load('Deals', `code,title\n${code},x`, { key_fields: 'code', if_deleted: 'create' }),
    ).toMatchObject({ created: 1 });
  });

  test('does not undo what was done to that record before, nor change it in the mode create', async () => {
    await remove('Deals', 1);
    const run = (content, more) =>
      load('Deals', content, { ...BY_ID, if_deleted: 'restore', ...more });
    expect(await run('id,amount,updatedAt\n1,7,2020-01-01')).toMatchObject({
      conflicts: { count: 1 },
    });
    expect(await run('id,amount\n1,7', { mode: 'create' })).toMatchObject({ restored: 1 });
    expect(await amountOf(1)).not.toBe(7);
  });

  test('is new again if only an undo deleted it', async () => {
    await load('Deals', 'code,title\nX,x', { key_fields: 'code' });
    await tenant.ok('undo', { confirm: true });
    expect(await load('Deals', 'code,title\nX,y', { key_fields: 'code' })).toMatchObject({
      created: 1,
    });
  });

  test('does not stop an import on a tenant that refuses to show such records', async () => {
    proxy.on(/search/, (request) =>
      request.body.deletedScope ? answers(400)() : request.forward(),
    );
    const args = {
      entity_name: 'Deals',
      content: 'code,title\nX,x',
      key_fields: 'code',
      dry_run: false,
    };
    expect(await (await proxy.connect()).ok('import_records', args)).toMatchObject({ created: 1 });
  });
});

test('a record whose key has spaces around it is found', async () => {
  await tenant.insert('Deals', { title: 'a', code: 'K1 ' }, { title: 'b', code: '  K2' });
  expect(await load('Deals', 'code,amount\nK1,1\nK2,2', { key_fields: 'code' })).toMatchObject({
    created: 0,
    updated: 2,
  });
});

test('mode keeps an import to its records or to its new rows, and the records with no row are named', async () => {
  const [{ code }, , , fourth] = await tenant.rows('Deals', { code: true, title: true });
  await edit('Deals', 2, { code: 'TWO' });
  await remove('Deals', 3);
  const content = `code,title\n${code},Paid\nNONE,Stray\n,No invoice\nTWO,Paid`;
  expect(await load('Deals', content, { key_fields: 'code', mode: 'update' })).toMatchObject({
    created: 0,
    updated: 2,
    skipped: 2,
    failed: 0,
    left_out_rows: [{ rows: '3-4', reason: expect.stringContaining('mode is update') }],
    not_in_file: { count: 2, ids: '4-5', sample: [{ id: 4, title: fourth.title }, { id: 5 }] },
  });
  expect(
    await load('Deals', 'code,title\nTWO,Again\nNONE,New', { key_fields: 'code', mode: 'create' }),
  ).toMatchObject({ created: 1, updated: 0, skipped: 1 });
  expect(
    (await tenant.fails('import_records', { entity_name: 'Deals', content, mode: 'update' })).next,
  ).toContain('key_fields');
});

test('a task is placed by the same rules however it is made, and can be closed', async () => {
  const { project, workflow } = await tenant.row('Tasks', 1, {
    project: { id: true, title: true },
    workflow: { id: true },
  });
  await load('Tasks', `title,project,parent\nChild,,Top\nTop,${project.title},\nAlone,,`);
  await tenant.ok('create_record', {
    entity_name: 'Tasks',
    fields_json: { title: 'Plain', parent: 1 },
  });
  for (const title of ['Top', 'Child', 'Plain', 'Alone']) {
    const task_id = await tenant.idOf('Tasks', 'title', title);
    const task = await tenant.row('Tasks', task_id, {
      project: { id: true },
      workflow: { id: true },
    });
    if (title !== 'Alone')
      expect(task).toMatchObject({ project: { id: project.id }, workflow: { id: workflow.id } });
    expect((await tenant.ok('close_task', { task_id, confirm: true })).stage.status).toBe(
      'completed',
    );
  }
});
