import { ALL_DIALECTS } from '../../../../src/sandbox/dialects.js';
import { beforeEach, describe, expect, test } from '@jest/globals';
import { changeIdIn, useTenant } from '../../../support/harness.js';
import { signInTo } from '../../../support/second-tenant.js';
import { blocksInOrder, dumpOf, everyRow, setValues } from '../../../support/tenant-dump.js';

const SCHEMA = `{version: 1, entities: [
  {name: Machines, titleField: name, options: [comments, customFields], fields: [
    {name: name, type: multi-language}, {name: serial, type: text, unique: true},
    {name: state, type: enum, values: "free,rented"}, {name: maker, type: many-to-one, target: Companies},
    {name: fits, type: many-to-many, target: Machines}, {name: papers, type: multi-file}]},
  {name: MachinesRates, parent: Machines, fields: [{name: days, type: integer}]}]}`;
const name = { name: true };
const MACHINES = {
  ...name,
  serial: true,
  state: { value: true },
  maker: name,
  fits: name,
  papers: { fileName: true },
  customFields: { depth: true },
};
const mention = (id) =>
  `<p><a class="mention-user" id="mention-${id}" data-id="${id}">@Ніна Гай</a>&nbsp;глянь</p>`;
const bare = (rows) =>
  JSON.stringify(rows, (key, value) =>
    ['id', 'key', 'deletedAt'].includes(key) ? undefined : value,
  );

const attach = (tenant, entity_name, record_id, field_name, content) =>
  tenant.applied('attach_file_to_record', {
    entity_name,
    record_id,
    field_name,
    file_name: 'акт.txt',
    content,
  });

describe.each([
  ['by default', []],
  [
    'under every dialect that sets a title field',
    ALL_DIALECTS.filter((one) => !one.startsWith('title-field')),
  ],
])('%s', (_name, dialects) => {
  const [source, target] = [
    useTenant({ rows: 12, directReads: true }),
    useTenant({ rows: 2, dialects, directReads: true }),
  ];
  const restore = (backup, args = {}) =>
    target.insist('restore_backup', { backup, confirm: true, ...args });
  let nina;

  beforeEach(async () => {
    await target.insert('Users', { firstName: 'Other' });
    await target.insert('Companies', { name: 'Only here' });
    const add = async (tenant) =>
      Number((await tenant.insert('Users', { firstName: 'Ніна', lastName: 'Гай' }))[0]);
    nina = { there: await add(source), here: await add(target) };
    const [stage] = await source.rows('Tasks', { workflow: { id: true }, stage: { id: true } }, [
      { field: 'closedAt', comparator: 'is not null' },
    ]);
    const place = { workflow: { id: stage.workflow.id }, stage: { id: stage.stage.id } };
    const [first, second] = await source.insert(
      'Tasks',
      { title: 'Weekly', ...place },
      { title: 'Weekly', ...place },
    );
    await setValues(source, 'Tasks', first, {
      closedAt: '2026-05-05T10:00:00Z',
      closedBy: { id: nina.there },
    });
    await source.insert(
      'Tasks',
      ...[first, second].map((id) => ({ title: 'Review', parent: { id } })),
    );
    await source.insert(
      'TasksComments',
      ...[1, 2].map(() => ({
        owner: { id: second },
        content: '<p>+1</p>',
        user: { id: nina.there },
      })),
    );
    await attach(source, 'Tasks', second, 'attachments', 'first');
    const page = await source.ok('create_page', {
      doc_id: 1,
      title: 'Plan',
      markdown: 'one\n\n- two\n  - three\n\nfour',
    });
    const blocks = await blocksInOrder(source, page.id);
    await source.ok('reorder_blocks', {
      page_id: page.id,
      block_ids: `${blocks[0].id}`,
      after_id: blocks.find((one) => one.properties.title.includes('four')).id,
    });
  });

  test('a backup restored into a second tenant is equal there but for ids, and a second run has nothing to do', async () => {
    const [maker] = await source.insert('Companies', { name: 'Maker' });
    await source.applied('apply_schema', { content: SCHEMA, dry_run: false });
    await source.ok('add_custom_field', {
      entity_name: 'Machines',
      field_name: 'depth',
      field_type: 'integer',
      context_field: 'maker',
      context_value: `${maker}`,
    });
    const [pump] = await source.insert('Machines', {
      name: { en: 'Pump', uk: 'Насос' },
      serial: 'P1',
      maker: { id: maker },
      customFields: { depth: 9 },
    });
    const [lift] = await source.insert('Machines', { name: { en: 'Lift' }, fits: [{ id: pump }] });
    await source.ok('update_record', {
      entity_name: 'Machines',
      record_id: pump,
      fields_json: { fits: [lift], state: 'rented' },
      confirm: true,
    });
    await source.insert(
      'MachinesRates',
      ...[1, 1, 7].map((days) => ({ owner: { id: pump }, days })),
    );
    await source.insert('MachinesComments', { owner: { id: lift }, content: mention(nina.there) });
    await attach(source, 'Machines', pump, 'papers', 'паспорт');
    const { id: backup } = await source.ok('create_backup');

    const preview = await target.ok('restore_backup', { backup, remove_added: true });
    expect(preview.proposed_changes.entities).toContainEqual({ entity: 'Machines', created: 2 });
    expect(target.writes()).toEqual([]);
    const { value } = await restore(backup, { remove_added: true });
    expect(value).toMatchObject({ left_behind: [], schema: { left_alone: [] } });

    expect(await dumpOf(target, { withIds: false })).toEqual(
      await dumpOf(source, { withIds: false }),
    );
    for (const [entity, fields] of Object.entries({
      Machines: MACHINES,
      MachinesRates: { days: true, owner: name },
    }))
      expect(bare(await everyRow(target, entity, fields))).toBe(
        bare(await everyRow(source, entity, fields)),
      );
    expect(await everyRow(target, 'MachinesComments', { content: true })).toMatchObject([
      { content: mention(nina.here) },
    ]);
    const [{ papers }] = await everyRow(target, 'Machines', { papers: { id: true } });
    expect((await target.ok('download_file', { file_id: papers[0].id, inline: true })).text).toBe(
      'паспорт',
    );

    expect(await target.ok('compare_backup', { backup })).toMatchObject({
      schema: [],
      not_compared: [],
      rows: [{ entity: 'Users', title: 'Other', change: 'added' }],
    });
    expect(await target.ok('restore_backup', { backup, remove_added: true })).toMatchObject({
      nothing_to_do: true,
    });
  }, 60_000);

  test('it is one change, which undo takes back, and it can be run again after that', async () => {
    const [{ id: backup }, before] = [await source.ok('create_backup'), await dumpOf(target)];
    const { notes } = await restore(backup);
    const restored = await dumpOf(target, { withIds: false });
    expect(
      await target.applied('undo', { change_id: changeIdIn(notes), confirm: true }),
    ).toMatchObject({ undone: true });
    expect(await dumpOf(target)).toEqual(before);
    expect((await restore(backup)).value.left_behind).toEqual([]);
    expect(await dumpOf(target, { withIds: false })).toEqual(restored);
  }, 60_000);

  test('copy_records carries comments and files, once, and leaves those of the target', async () => {
    await signInTo(source.sandbox);
    await source.insert('DealsComments', {
      owner: { id: 1 },
      content: mention(nina.there),
      user: { id: nina.there },
    });
    await target.insert('DealsComments', {
      owner: { id: 1 },
      content: 'Ours',
      user: { id: nina.here },
    });
    await attach(source, 'Deals', 1, 'contract', 'version 2');
    await attach(target, 'Deals', 1, 'contract', 'version 1');
    await attach(source, 'Deals', 9, 'attachments', 'of a new record');
    const copy = () =>
      target.applied('copy_records', {
        source: source.sandbox.url,
        entity_names: 'Deals',
        dry_run: false,
      });
    expect(await copy()).toMatchObject({ left_behind: [] });

    const [deal] = await everyRow(target, 'Deals', { contract: { id: true } });
    expect(
      (await target.ok('download_file', { file_id: deal.contract.id, inline: true })).text,
    ).toBe('version 2');
    expect((await dumpOf(target, { withIds: false })).Deals).toEqual(
      (await dumpOf(source, { withIds: false })).Deals,
    );
    const comments = await everyRow(target, 'DealsComments', { content: true });
    expect(comments.map(({ content }) => content).slice(-2)).toEqual(['Ours', mention(nina.here)]);
    target.requests.length = 0;
    await copy();
    expect(target.writes()).toEqual([]);
  });
});

describe('a tenant that refuses a part of the schema', () => {
  const [source, target] = [
    useTenant({ rows: 1, directReads: true }),
    useTenant({ rows: 1, dialects: ['title-field-fails'], directReads: true }),
  ];

  test('gets the records all the same, and the answer names that part', async () => {
    await source.applied('apply_schema', { content: SCHEMA, dry_run: false });
    await source.insert('Machines', { serial: 'P1' });
    await source.ok('set_title_field', { entity_name: 'Companies', field_name: 'city' });
    const { id: backup } = await source.ok('create_backup');
    const { schema } = await target.applied('restore_backup', { backup, confirm: true });
    expect(schema.left_alone.join()).toContain('titleField');
    expect(await target.rows('Machines', { serial: true })).toMatchObject([{ serial: 'P1' }]);
  });
});
