import { beforeEach, describe, expect, test } from '@jest/globals';
import {
  appendFileSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { answers, rewrites, useFaultProxy } from '../../../support/fault-proxy.js';
import { refusedBy, useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';
import { dumpOf, erase, forgetBackups, remove, setValues } from '../../../support/tenant-dump.js';

const tenant = useTenant({ rows: 30, directReads: true });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
beforeEach(forgetBackups);

async function backUp(args = {}, agent = tenant) {
  tenant.clock.advance(3_600_000);
  const made = await agent.ok('create_backup', args);
  tenant.clock.advance(3_600_000);
  return made;
}
const restore = (args = {}, agent = tenant) =>
  agent.applied('restore_backup', { backup: 'latest', confirm: true, ...args });
const amountOf = async (id) => (await tenant.row('Deals', id, { amount: true }))?.amount;
const linesOf = (id) =>
  tenant.rows('DealsItems', { product: true }, [{ field: 'owner.id', comparator: '=', value: id }]);

test('previews and writes nothing, and leaves alone the records that were added since', async () => {
  await backUp();
  await setValues(tenant, 'Deals', 1, { amount: 5, closedAt: '2027-01-01T10:00:00Z' });
  const [added] = await tenant.insert('Deals', { title: 'New' });
  await tenant.insert('DealsItems', { owner: { id: added }, product: 'Of the new one' });
  await tenant.insert('DealsComments', { owner: { id: 1 }, content: 'Later' });
  const preview = await tenant.ok('restore_backup', { backup: 'latest' });
  expect(preview.proposed_changes).toMatchObject({
    update: 1,
    delete: 0,
    added_since: { Deals: 1, DealsComments: 1 },
    sample_changes: [{ id: 1, old: { amount: 5 }, new: { amount: 15084.59, closedAt: null } }],
  });
  expect(tenant.writes()).toEqual([]);
  await restore({ preview_id: preview.preview_id });
  expect([await amountOf(1), (await linesOf(added)).length]).toEqual([15084.59, 1]);
  expect(await tenant.ok('restore_backup', { backup: 'latest' })).toMatchObject({
    nothing_to_do: true,
  });
});

test('of some records brings back their rows, removes rows that were added to them, and touches no other', async () => {
  await backUp();
  const lines = await linesOf(1);
  for (const id of [1, 2]) {
    await remove(tenant, 'DealsItems', (await linesOf(id))[0].id);
    await tenant.insert('DealsItems', { owner: { id }, product: 'Instead' });
    await setValues(tenant, 'Deals', id, { amount: 5 });
  }
  await remove(tenant, 'Deals', 1);
  expect(await restore({ entity_names: 'Deals', record_ids: '1' })).toMatchObject({
    entities: [
      { entity: 'Deals', restored: 1 },
      { entity: 'DealsItems', restored: 1, removed: 1 },
    ],
    left_behind: [],
  });
  expect([await linesOf(1), await amountOf(1), await amountOf(2)]).toEqual([lines, 15084.59, 5]);
  expect((await linesOf(2)).at(-1).product).toBe('Instead');
});

test('of some fields puts back only those, and names a deleted record', async () => {
  await backUp();
  await setValues(tenant, 'Deals', 1, { amount: 5, title: 'Kept' });
  await remove(tenant, 'Deals', 2);
  const { left_behind } = await restore({ entity_names: 'Deals', fields: 'amount' });
  expect(await tenant.row('Deals', 1, { amount: true, title: true })).toEqual({
    id: 1,
    amount: 15084.59,
    title: 'Kept',
  });
  expect(left_behind).toMatchObject([
    { entity: 'Deals', reason: expect.stringContaining('deleted'), rows: 1 },
  ]);
  const wrong = { backup: 'latest', entity_names: 'Deals', fields: 'amont' };
  expect((await tenant.fails('restore_backup', wrong)).message).toContain('amount');
  expect(
    (await tenant.fails('restore_backup', { backup: 'latest', fields: 'amount' })).message,
  ).toContain('one entity');
});

test('says that a restored record points at one that is still deleted', async () => {
  await backUp();
  await remove(tenant, 'Deals', 1);
  await remove(tenant, 'Companies', 5);
  expect((await restore({ entity_names: 'Deals', record_ids: '1' })).left_behind).toMatchObject([
    {
      entity: 'Deals',
      field: 'company',
      reason: expect.stringContaining('deleted record of Companies'),
    },
  ]);
});

test('follows a field that was renamed, and gives a unique value back after its holder has let it go', async () => {
  await backUp();
  const before = await tenant.rows('Companies', { taxId: true });
  await setValues(tenant, 'Companies', 1, { taxId: null });
  await setValues(tenant, 'Companies', 2, { taxId: before[0].taxId });
  await tenant.applied('update_field', {
    entity_name: 'Companies',
    field_name: 'taxId',
    new_name: 'code',
    confirm: true,
  });
  expect((await restore()).left_behind).toEqual([]);
  expect(await tenant.rows('Companies', { code: true })).toEqual(
    before.map(({ id, taxId }) => ({ id, code: taxId })),
  );
});

test('names a field and an entity that are gone', async () => {
  const agent = await proxy.connect();
  await backUp({}, agent);
  proxy.on(
    /core\/schema$/,
    rewrites((all) => all.filter(({ name }) => name !== 'Checklists')),
  );
  proxy.on(
    /schema\/Deals$/,
    rewrites((one) => ({ ...one, fields: one.fields.filter(({ name }) => name !== 'code') })),
  );
  expect((await restore({}, agent)).left_behind).toMatchObject([
    { entity: 'Checklists' },
    { entity: 'Deals', field: 'code' },
  ]);
});

test('reports a write that the tenant took and did not keep', async () => {
  const agent = await proxy.connect();
  await backUp({}, agent);
  await setValues(tenant, 'Deals', 1, { amount: 5 });
  proxy.on(/Deals\/update/, answers(200, { affected: 1 }));
  expect((await restore({}, agent)).left_behind).toMatchObject([
    { field: 'amount', reason: expect.stringContaining('differs') },
  ]);
});

describe('a record that was erased for good', () => {
  test('is made again with its rows, its files and the links to it, once', async () => {
    await backUp();
    const saved = await dumpOf(tenant, { withIds: false });
    await erase(tenant, 'DealsItems', ...(await linesOf(1)).map(({ id }) => id));
    await erase(
      tenant,
      'Files',
      (await tenant.row('Deals', 1, { attachments: { id: true } })).attachments[0].id,
    );
    await erase(tenant, 'Deals', 1);
    await erase(tenant, 'Companies', 2);
    expect((await tenant.ok('restore_backup', { backup: 'latest' })).warnings).toEqual([
      expect.stringContaining('new ids'),
    ]);
    expect((await restore()).left_behind).toEqual([]);
    expect(await dumpOf(tenant, { withIds: false })).toEqual(saved);
    expect(
      await tenant.ok('restore_backup', { backup: 'latest', remove_added: true }),
    ).toMatchObject({ nothing_to_do: true });
    expect(await tenant.ok('compare_backup', { backup: 'latest' })).toMatchObject({
      identical: true,
    });
  });

  test('is not made by another account, from which it may only be hidden', async () => {
    await backUp();
    await erase(tenant, 'Deals', 20);
    const colleague = await tenant.connect({ SUPPA_API_KEY: tenant.sandbox.tokenFor(2) });
    expect((await restore({}, colleague)).left_behind[0].reason).toContain('hidden from you');
    expect(tenant.writes()).toEqual([]);
  });
});

test('restores people and forms only if they are named', async () => {
  await backUp();
  await remove(tenant, 'Users', 3);
  await setValues(tenant, 'Forms', 1, { data: null, schema: null });
  const whole = await tenant.call('restore_backup', { backup: 'latest' });
  expect([whole.value.nothing_to_do, whole.notes]).toEqual([
    true,
    expect.stringMatching(/Forms.*Users/),
  ]);
  expect((await restore({ entity_names: 'Forms,Users' })).entities).toEqual([
    { entity: 'Users', restored: 1 },
    { entity: 'Forms', updated: 1 },
  ]);
});

test('past SUPPA_MAX_BATCH_WRITES says so in its preview, and is refused before its first write', async () => {
  await backUp();
  await remove(tenant, 'Deals', 1, 2, 3, 4);
  const agent = await tenant.connect({ SUPPA_MAX_BATCH_WRITES: '3' });
  const { warnings, proposed_changes, preview_id } = await agent.ok('restore_backup', {
    backup: 'latest',
  });
  expect([proposed_changes.restore, ...warnings]).toEqual([
    4,
    expect.stringContaining('SUPPA_MAX_BATCH_WRITES=4'),
  ]);
  const args = { backup: 'latest', confirm: true, preview_id };
  expect(await agent.fails('restore_backup', args)).toMatchObject(
    refusedBy('SUPPA_MAX_BATCH_WRITES'),
  );
  expect(tenant.writes()).toEqual([]);
  await tenant.ok('restore_backup', args);
  expect(await amountOf(1)).toBe(15084.59);
});

const edit = (part, change) => (path) =>
  writeFileSync(join(path, part), change(readFileSync(join(path, part), 'utf8')));
const linkOut = (part) => (path) => {
  const outside = join(folder(), 'outside');
  renameSync(join(path, part), outside);
  symlinkSync(outside, join(path, part));
};

test.each([
  [
    'a changed value',
    edit('records/Companies.jsonl', (text) => text.replace('Sons', 'Sins')),
    'checksum',
  ],
  ['a cut table', (path) => truncateSync(join(path, 'records/Tags.jsonl'), 50), 'cut short'],
  ['a missing table', (path) => rmSync(join(path, 'records/Tags.jsonl')), 'missing'],
  ['a cut attachment', (path) => truncateSync(join(path, 'files/2'), 1), 'cut short'],
  ['a changed schema', (path) => appendFileSync(join(path, 'schema.json'), ' '), 'checksum'],
  ['no manifest', (path) => rmSync(join(path, 'manifest.json')), 'no manifest'],
  [
    'a changed manifest',
    edit('manifest.json', (text) => text.replace('"rows": 30', '"rows": 3')),
    'checksum',
  ],
  [
    'a newer version',
    edit('manifest.json', (text) => text.replace('"version": 1', '"version": 2')),
    'Upgrade',
  ],
  [
    'a path that leads out',
    edit('manifest.json', (text) => text.replace('"Tags"', '"../../Tags"')),
    'cannot be read',
  ],
  ['a link for a file', linkOut('records/Deals.jsonl'), 'missing'],
  ['a link for a folder', linkOut('records'), 'missing'],
])('a backup with %s is refused before anything is written', async (_what, spoil, words) => {
  const { path: backup } = await backUp({ output_path: folder() });
  await setValues(tenant, 'Deals', 1, { amount: 5 });
  spoil(backup);
  const { message, next } = await tenant.fails('restore_backup', {
    backup,
    entity_names: 'Deals',
    confirm: true,
  });
  expect(`${message} ${next}`).toContain(words);
  expect(tenant.writes()).toEqual([]);
});

test('version 1 of the format opens whole', async () => {
  const backup = 'test/stored/backup-v1';
  const [then] = await tenant.ok('query', {
    backup,
    sql: 'select count(*) n, sum(amount) total from Deals',
  });
  expect(then).toEqual({ n: 2, total: 67514.97 });
  await setValues(tenant, 'Deals', 1, { amount: 5, attachments: [] });
  await remove(tenant, 'PageBlocks', 1);
  expect((await restore({ backup })).left_behind).toEqual([]);
  const { amount, attachments } = await tenant.row('Deals', 1, {
    amount: true,
    attachments: { fileName: true },
  });
  expect([amount, attachments[0].fileName]).toEqual([15084.59, 'Комерційна пропозиція.txt']);
  expect((await tenant.call('read_page', { page_id: 1 })).text).toContain('# Welcome');
});

describe('a record that was erased for good', () => {
  const titles = async () => (await tenant.rows('Tasks', { title: true })).length;

  test('is made once, however it is edited afterwards', async () => {
    const count = await backUp().then(titles);
    await erase(tenant, 'Tasks', 5);
    await restore();
    const made = Math.max(...(await tenant.rows('Tasks', {})).map(({ id }) => id));
    await setValues(tenant, 'Tasks', made, { title: 'Edited', deadline: '2027-03-03T10:00:00Z' });
    expect((await restore()).entities).toEqual([{ entity: 'Tasks', updated: 1 }]);
    expect(await titles()).toBe(count);
  });

  test("does not take over a colleague's record that has its unique value", async () => {
    await backUp();
    const { taxId } = await tenant.row('Companies', 6, { taxId: true });
    await erase(tenant, 'Companies', 6);
    const [theirs] = await tenant.insert('Companies', { name: 'Нова', taxId });
    expect((await restore()).left_behind).toContainEqual(
      expect.objectContaining({ entity: 'Companies' }),
    );
    expect((await tenant.row('Companies', theirs, { name: true })).name).toBe('Нова');
  });

  test('names the links that a narrower restore leaves broken, and is undone with its rows', async () => {
    await backUp();
    await erase(tenant, 'Companies', 5);
    expect((await restore({ entity_names: 'Companies' })).left_behind).toContainEqual(
      expect.objectContaining({ entity: 'Deals', field: 'company' }),
    );
    await erase(tenant, 'Deals', 4);
    await restore();
    expect(await tenant.applied('undo', { confirm: true })).toMatchObject({
      undone: true,
      deleted: 1,
    });
  });
});

test('a row that was moved into a record leaves it again', async () => {
  const [lines, [moved]] = [await backUp().then(() => linesOf(2)), await linesOf(3)];
  await setValues(tenant, 'DealsItems', moved.id, { owner: { id: 2 } });
  await restore({ entity_names: 'Deals', record_ids: '2' });
  expect(await linesOf(2)).toEqual(lines);
});

test('a file that was attached since stays, unless remove_added is given', async () => {
  await backUp();
  const file = { field_name: 'attachments', file_name: 'new.txt', content: 'x' };
  await tenant.applied('attach_file_to_record', { entity_name: 'Deals', record_id: 1, ...file });
  const files = async () =>
    JSON.stringify(await tenant.row('Deals', 1, { attachments: { fileName: true } }));
  expect(await tenant.ok('restore_backup', { backup: 'latest', confirm: true })).toMatchObject({
    added_since: { Files: 1 },
    left_behind: [],
  });
  expect(await files()).toContain('new.txt');
  await restore({ remove_added: true });
  expect(await files()).not.toContain('new.txt');
});

test('an answer from a backup of some entities says so', async () => {
  await backUp({ entity_names: 'Tags' });
  expect((await tenant.call('compare_backup', { backup: 'latest' })).notes).toContain(
    'holds only Tags',
  );
});
