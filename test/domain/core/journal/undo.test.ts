import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { createSuppa } from '../../../../src/main/create-suppa.js';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { changeIdIn, useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';
import { SAMPLE_CALLS, useSamples } from '../../../support/sample-calls.js';

useSamples();
const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const DEAL = { entity_name: 'Deals', record_id: 1 };
const change = async (name, args) => changeIdIn((await tenant.call(name, args)).notes);
const update = (fields_json) => change('update_record', { ...DEAL, fields_json, confirm: true });
const undoIt = (change_id) => tenant.applied('undo', { change_id, confirm: true });
const deal = () => tenant.row('Deals', 1, { title: true, amount: true });

test('undo previews, reverses the latest change, then the one before, and can be redone', async () => {
  const original = await deal();
  const [first, second] = [
    await update({ title: 'One' }),
    await update({ title: 'Two', amount: 5 }),
  ];
  expect(await tenant.ok('undo')).toMatchObject({
    proposed_changes: { change_id: second, title: 'One', amount: original.amount },
    current: { title: 'Two', amount: 5 },
  });
  await undoIt();
  await undoIt();
  expect(await deal()).toEqual(original);
  const listed = await tenant.ok('list_changes');
  expect(listed.map(({ undoes, state }) => undoes ?? state)).toEqual([
    first,
    second,
    'undone',
    'undone',
  ]);
  expect((await tenant.fails('undo')).code).toBe('not_found');
  expect((await tenant.fails('undo', { change_id: first })).message).toContain('has been undone');
  await undoIt(listed[0].change_id);
  expect((await deal()).title).toBe('One');
  expect((await undoIt()).change_id).toBe(first);
});

test('a field that someone changed since is named and left alone', async () => {
  const { amount } = await deal();
  await update({ title: 'Mine', amount: 5.129 });
  await tenant.raw('data/Deals/update/1', { fields: { title: 'Theirs' } });
  const conflicts = [
    { entity: 'Deals', id: 1, field: 'title', reason: 'changed since', now: 'Theirs' },
  ];
  expect((await tenant.ok('undo')).proposed_changes.conflicts).toEqual(conflicts);
  expect(await undoIt()).toMatchObject({ undone: false, reverted: 1, conflicts });
  expect(await deal()).toMatchObject({ title: 'Theirs', amount });
});

test('an update of a record that was deleted since is a conflict', async () => {
  const id = await update({ title: 'Mine' });
  await tenant.ok('delete_record', { ...DEAL, confirm: true });
  expect((await undoIt(id)).conflicts).toEqual([
    { entity: 'Deals', id: 1, reason: 'deleted since' },
  ]);
});

test('an attached file is detached, and a form gets its old layout', async () => {
  const read = () =>
    Promise.all([
      tenant.row('Tasks', 1, { attachments: { id: true } }),
      tenant.ok('get_form', { form_id: 1 }),
    ]);
  const before = await read();
  for (const name of ['attach_file', 'update_form_field'])
    await tenant.ok(name, {
      ...SAMPLE_CALLS[name],
      ...(name === 'attach_file' ? { task_id: 1 } : { confirm: true }),
    });
  expect(await read()).not.toEqual(before);
  await undoIt();
  await undoIt();
  expect(await read()).toEqual(before);
});

test('a change that stopped halfway names its change_id, and what was done goes back', async () => {
  const agent = await proxy.connect();
  const before = await tenant.ok('read_page', { page_id: 1 });
  proxy.on(/remove/, answers(400), 1);
  const { next } = await agent.fails('write_page', {
    page_id: 1,
    markdown: '---\n\n```\nx\n```',
    mode: 'replace',
    confirm: true,
  });
  await agent.ok('undo', { change_id: changeIdIn(next), confirm: true });
  expect(await tenant.ok('read_page', { page_id: 1 })).toBe(before);
});

test('a change on another tenant is not undone here', async () => {
  const change_id = await update({ title: 'Mine' });
  const elsewhere = await proxy.connect();
  expect(await elsewhere.ok('list_changes')).toEqual([]);
  expect((await elsewhere.fails('undo', { change_id })).next).toContain('use_tenant');
});

test('with no id, a connection undoes its own latest change, and only previews that of another', async () => {
  const original = await deal();
  const [other, idle] = [await tenant.connect(), await tenant.connect()];
  await update({ title: 'Mine' });
  const { id } = await other.ok('create_task', { title: 'Theirs' });
  await tenant.ok('undo', { confirm: true });
  expect(await deal()).toEqual(original);

  const preview = await idle.ok('undo', { confirm: true });
  expect(preview).toMatchObject({
    confirmation_required: true,
    warnings: [expect.stringContaining('made elsewhere')],
  });
  expect(await tenant.row('Tasks', id, { title: true })).toMatchObject({ title: 'Theirs' });
  await idle.ok('undo', { confirm: true, preview_id: preview.preview_id });
  expect(await tenant.row('Tasks', id, { title: true })).toBeUndefined();
});

test('last only previews if any of its changes was made by another connection', async () => {
  await (
    await tenant.connect()
  ).ok('update_record', { ...DEAL, fields_json: { amount: 7 }, confirm: true });
  await update({ title: 'Mine' });
  tenant.clock.advance(25 * 3_600_000);
  expect(await tenant.ok('undo', { last: 2, confirm: true })).toMatchObject({
    confirmation_required: true,
  });
  expect(await deal()).toMatchObject({ title: 'Mine', amount: 7 });
});

test('a repeated undo does not go on into the changes of another connection', async () => {
  await (
    await tenant.connect()
  ).ok('update_record', { ...DEAL, fields_json: { amount: 7 }, confirm: true });
  await update({ title: 'Mine' });
  expect(await undoIt()).toMatchObject({ undone: true });
  expect(await tenant.ok('undo', { confirm: true })).toMatchObject({ confirmation_required: true });
  expect((await deal()).amount).toBe(7);
});

test('a change of over 8 million characters is undone', async () => {
  const big = (letter) => ({ meta: { text: letter.repeat(4_100_000) } });
  await tenant.raw('data/Deals/update/1', { fields: big('a') });
  const suppa = createSuppa({ env: tenant.variables() });
  await suppa.call('update_record', { ...DEAL, fields_json: big('b'), confirm: true });
  expect((await suppa.call('undo', { confirm: true })).value).toMatchObject({ undone: true });
  const { meta } = await tenant.row('Deals', 1, { meta: true });
  expect(meta.text === big('a').meta.text).toBe(true);
});

test('an encrypted field never enters the journal, which only its owner can read', async () => {
  const home = folder();
  const agent = await tenant.connect({ SUPPA_MCP_HOME: home });
  await agent.ok('create_entity', {
    name: 'Vault',
    title: 'Vault',
    fields_json: [
      { name: 'pin', type: 'text', encrypted: true },
      { name: 'place', type: 'text' },
    ],
  });
  const { id } = await agent.ok('create_record', {
    entity_name: 'Vault',
    fields_json: { pin: 'old-pin', place: 'a' },
  });
  const args = { entity_name: 'Vault', record_id: id, fields_json: { pin: 'new-pin', place: 'b' } };
  expect((await agent.ok('update_record', args)).undo).toContain('pin is encrypted');
  await agent.ok('update_record', { ...args, confirm: true });
  const paths = readdirSync(join(home, 'journal')).map((name) => join(home, 'journal', name));
  expect(paths.map((path) => readFileSync(path, 'utf8')).join()).not.toContain('-pin');
  if (process.platform !== 'win32') expect(statSync(paths[0]).mode & 0o777).toBe(0o600);
  expect((await agent.call('undo', { confirm: true })).notes).toContain('pin is encrypted');
  expect(await tenant.row('Vault', id, { place: true })).toMatchObject({ place: 'a' });
});

test('with the journal off nothing is kept, and previews say so', async () => {
  const home = folder();
  const agent = await tenant.connect({ SUPPA_MCP_HOME: home, SUPPA_JOURNAL: 'off' });
  expect((await agent.ok('delete_record', DEAL)).undo).toContain('No journal is kept');
  await agent.ok('delete_record', { ...DEAL, confirm: true });
  expect(existsSync(join(home, 'journal'))).toBe(false);
  expect((await agent.fails('undo')).message).toContain('SUPPA_JOURNAL');
});

test('rows that a record took from another go back to it, and can be taken again', async () => {
  const [old, taker] = await tenant.insert('Tasks', { title: 'Old' }, { title: 'Taker' });
  const [child] = await tenant.insert('Tasks', { title: 'Child', parent: { id: old } });
  const parent = async () =>
    (await tenant.row('Tasks', child, { parent: { id: true } })).parent?.id;
  const fields_json = { children: [child] };
  await tenant.ok('update_task', { task_id: taker, fields_json, confirm: true });
  const undone = await change('undo', { confirm: true });
  expect(await parent()).toBe(old);
  await undoIt(undone);
  expect(await parent()).toBe(taker);
  await tenant.ok('create_task', { title: 'New', fields_json });
  await undoIt();
  expect(await parent()).toBe(taker);
});

test('a block is not put back inside a block that it now holds', async () => {
  const move = (block_ids, after_id) =>
    change('reorder_blocks', { page_id: 1, block_ids, after_id });
  await tenant.raw('data/PageBlocks/update/6', { fields: { parent: { id: 5 } } });
  const [inner] = await tenant.insert('PageBlocks', {
    page: { id: 1 },
    parent: { id: 6 },
    type: 'text',
    externalId: crypto.randomUUID(),
  });
  const out = await move([6], 1);
  await move([5], inner);
  expect((await undoIt(out)).conflicts).toMatchObject([{ id: 6, field: 'parent' }]);
  expect(await tenant.ok('read_page', { page_id: 1 })).toContain('Laptop');
});

test('a moved file stays attached when it cannot go all the way back', async () => {
  const id = await change('move_attachments', { ...SAMPLE_CALLS.move_attachments, confirm: true });
  await tenant.ok('attach_file_to_record', {
    ...SAMPLE_CALLS.attach_file_to_record,
    field_name: 'attachments',
  });
  expect(await undoIt(id)).toMatchObject({ undone: false, reverted: 0 });
  expect((await tenant.row('Deals', 1, { contract: { id: true } })).contract.id).toBe(3);
});

test('undoing the making of a page warns of what has been written on it since', async () => {
  const { value, notes } = await tenant.call('create_page', SAMPLE_CALLS.create_page);
  const change_id = changeIdIn(notes);
  expect((await tenant.ok('undo', { change_id })).warnings).toBeUndefined();
  const [block] = await tenant.ok('create_blocks', {
    ...SAMPLE_CALLS.create_blocks,
    page_id: value.id,
  });
  expect((await tenant.ok('undo', { change_id })).warnings.join()).toContain(
    `PageBlocks ${block.id}`,
  );
});
