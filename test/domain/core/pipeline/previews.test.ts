import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { LEDGER_LIMITS } from '../../../../src/domain/core/previews/ledger.js';
import { createSuppa, defineOperation, planUpdate } from '../../../../src/index.js';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';
import { CURRENT, useReplicas } from '../../../support/replicas.js';

const tenant = useTenant({ rows: 60 });
const proxy = useFaultProxy(tenant);
const team = useReplicas(tenant);
const newFolder = useFolders();

const HOUR = 3_600_000;
const YES = { confirm: true };
const DEALS = { entity_name: 'Deals' };
const IMPORT = { ...DEALS, content: 'title\nImported' };
const upTo = (value) => ({ ...DEALS, filters_json: { field: 'id', comparator: '<=', value } });
const titled = (value) => tenant.rows('Deals', {}, [{ field: 'title', comparator: '=', value }]);
const stateOf = async (preview_id) => (await tenant.ok('get_preview', { preview_id })).state;
const library = (options = {}) =>
  createSuppa({ env: tenant.variables(), ports: { clock: tenant.clock }, ...options });
const keptFiles = () => {
  const folder = join(process.env.SUPPA_MCP_HOME, 'previews');
  return readdirSync(folder).map((name) => join(folder, name));
};

describe('a preview binds', () => {
  test.each([[{ dry_run: false }], [YES]])(
    'an import to its file, applied with %j',
    async (yes) => {
      const file_path = join(newFolder(), 'deals.csv');
      const args = { ...DEALS, file_path, key_fields: 'id' };
      writeFileSync(file_path, 'id,code\n1,A');
      expect(await tenant.ok('import_records', args)).toMatchObject({ dry_run: true });
      writeFileSync(file_path, 'id,code\n1,A\n2,A');
      expect((await tenant.fails('import_records', { ...args, ...yes })).code).toBe(
        'stale_preview',
      );
      writeFileSync(file_path, 'id,code\n1,A');
      expect(await tenant.ok('import_records', { ...args, ...yes })).toMatchObject({ updated: 1 });
    },
  );

  test('a schema to its file, and tells two fields of one name and type apart', async () => {
    const source = join(newFolder(), 'schema.yaml');
    const save = (more) =>
      writeFileSync(
        source,
        `{version: 1, entities: [{name: Cars, fields: [{name: a, type: text${more}}]}]}`,
      );
    save('');
    await tenant.ok('apply_schema', { source });
    save(', required: true, unique: true');
    expect((await tenant.fails('apply_schema', { source, ...YES })).code).toBe('stale_preview');
    expect(
      (await tenant.ok('apply_schema', { source })).proposed_changes.sample_new,
    ).toContainEqual({
      title: 'Cars.a',
      new: expect.objectContaining({ type: 'text', required: true, unique: true }),
    });
    expect(tenant.writes()).toEqual([]);
  });

  test('a delete to its rows, although the call gives no id', async () => {
    const args = { ...DEALS, filters_json: { field: 'title', comparator: '=', value: 'Old' } };
    await tenant.insert('Deals', { title: 'Old' });
    await tenant.ok('delete_records', args);
    await tenant.insert('Deals', { title: 'Old' });
    for (let tries = 0; tries < 2; tries += 1)
      expect((await tenant.fails('delete_records', { ...args, ...YES })).code).toBe(
        'stale_preview',
      );
    expect(await titled('Old')).toHaveLength(2);
  });

  test("tomorrow to the preview's tomorrow, for a day", async () => {
    const args = { task_id: 1, deadline: 'tomorrow 15:00' };
    const [kept, late] = [await tenant.ok('update_task', args), { ...args, task_id: 2 }];
    const { preview_id } = await tenant.ok('update_task', late);
    tenant.clock.advance(20 * HOUR);
    await tenant.ok('update_task', { ...args, ...YES });
    expect((await tenant.row('Tasks', 1, { deadline: true })).deadline).toBe(
      kept.proposed_changes.deadline,
    );

    tenant.clock.advance(5 * HOUR);
    expect(await stateOf(preview_id)).toBe('expired');
    expect((await tenant.fails('update_task', { ...late, ...YES, preview_id })).message).toContain(
      'a day old',
    );
    expect(await tenant.ok('update_task', { ...late, ...YES })).toHaveProperty(
      'confirmation_required',
    );
  });

  test('a change to the rows that it had, if more come to match while it is written', async () => {
    const more = () => tenant.insert('Deals', { title: 'Late', company: { id: 2 } });
    const agent = await proxy.connect();
    const args = { entity_name: 'Companies', keep_id: 1, merge_ids: [2] };
    await tenant.raw('data/Companies/update/1', { fields: { city: null } });
    await agent.ok('merge_records', args);
    proxy.on(/Companies\/update/, async ({ forward }) => (await more(), forward()), 1);
    expect((await agent.fails('merge_records', { ...args, ...YES })).message).toContain(
      'did not have this write',
    );
    expect(await tenant.row('Companies', 2, {})).toEqual({ id: 2 });
  });
});

describe('a preview applies once', () => {
  test('in any process, also after an undo', async () => {
    const { preview_id } = await tenant.ok('import_records', IMPORT);
    const applying = { ...IMPORT, ...YES, preview_id };
    expect(await stateOf(preview_id)).toBe('open');
    const { changeId } = await library().call('import_records', applying);
    const used = { already_applied: true, change_id: changeId };
    expect(await tenant.ok('import_records', applying)).toEqual(used);
    expect(await tenant.ok('get_preview', { preview_id })).toMatchObject({
      state: 'applied',
      change_id: changeId,
      can_undo: true,
    });
    await tenant.ok('undo', { change_id: changeId, ...YES });
    expect(await tenant.ok('import_records', applying)).toEqual({ ...used, undone: true });
    expect([await stateOf(preview_id), await titled('Imported')]).toEqual(['undone', []]);
  });

  test('and a call with no id then gets a new one, which says so', async () => {
    const older = await tenant.ok('import_records', IMPORT);
    const { preview_id } = await tenant.ok('import_records', IMPORT);
    await tenant.ok('import_records', { ...IMPORT, ...YES, preview_id });
    expect(await stateOf(older.preview_id)).toBe('applied');
    const { value, notes } = await tenant.call('import_records', { ...IMPORT, dry_run: false });
    expect(notes).toContain('already applied at 2027-01-20 12:00');
    expect(value.warnings).toEqual([expect.stringContaining('The same change was applied')]);
    expect(await titled('Imported')).toHaveLength(1);
    await tenant.ok('import_records', { ...IMPORT, ...YES, preview_id: value.preview_id });
    expect(await titled('Imported')).toHaveLength(2);
  });

  test('and an older one of another file has expired, and is not said to be repeated', async () => {
    const args = { ...DEALS, file_path: join(newFolder(), 'deals.csv') };
    const previewOf = (title) => {
      writeFileSync(args.file_path, `title\n${title}`);
      return tenant.ok('import_records', args);
    };
    const [older, { preview_id }] = [await previewOf('Old'), await previewOf('Newer')];
    await tenant.ok('import_records', { ...args, ...YES, preview_id });
    expect(await stateOf(older.preview_id)).toBe('expired');
    const applying = { ...args, ...YES, preview_id: older.preview_id };
    expect((await tenant.fails('import_records', applying)).code).toBe('stale_preview');
    expect(await previewOf('The newest')).not.toHaveProperty('warnings');
  });

  test('and warns of a unique value, and stays partly applied if that was refused', async () => {
    const args = {
      entity_name: 'Companies',
      record_ids: '1,2',
      fields_json: { taxId: '99999999' },
    };
    const { preview_id, warnings } = await tenant.ok('update_records', args);
    expect(warnings).toEqual([
      expect.stringContaining('will refuse a row that repeats "99999999"'),
    ]);
    await tenant.ok('update_records', { ...args, ...YES });
    expect(await tenant.ok('get_preview', { preview_id })).toMatchObject({ partly: true });
    expect(await tenant.ok('update_records', { ...args, ...YES, preview_id })).toMatchObject({
      already_applied: true,
      partly: true,
    });
    const taken = { entity_name: 'Companies', content: 'name,taxId\nNew,99999999' };
    expect((await tenant.ok('import_records', taken)).proposed_changes.conflicts.count).toBe(1);
  });

  test('however its defaults and its filter are spelt', async () => {
    await tenant.ok('import_records', IMPORT);
    await tenant.ok('import_records', { ...IMPORT, ...YES });
    await tenant.ok('import_records', { ...IMPORT, skip_invalid: false, ...YES });
    expect(await titled('Imported')).toHaveLength(1);
    const filter = { field: 'title', value: 'Imported' };
    await tenant.ok('delete_records', { ...DEALS, filters_json: filter });
    await tenant.insert('Deals', { title: 'Imported' });
    const spelt = { ...DEALS, filters_json: [{ ...filter, comparator: '=' }], ...YES };
    expect((await tenant.fails('delete_records', spelt)).code).toBe('stale_preview');
  });

  test('but stays open after a refusal, and is not called applied after half of it', async () => {
    const [agent, args] = [
      await proxy.connect({ SUPPA_PARALLEL_WRITES: '1' }),
      { ...upTo(3), fields_json: { code: 'X' } },
    ];
    const applying = {
      ...args,
      ...YES,
      preview_id: (await agent.ok('update_records', args)).preview_id,
    };
    proxy.on(/update\/1$/, answers(401), 1);
    await agent.fails('update_records', applying);
    proxy.on(/update\/2$/, answers(401), 1);
    expect((await agent.fails('update_records', applying)).message).toContain(
      '1 of 3 rows written',
    );
    expect((await agent.fails('update_records', applying)).message).toContain('applied in part');
  });

  test('and only for its own caller and arguments', async () => {
    const { preview_id } = await tenant.ok('import_records', IMPORT);
    const stranger = await tenant.connect({ SUPPA_API_KEY: (await tenant.signIn(2)).accessToken });
    expect((await stranger.fails('import_records', { ...IMPORT, ...YES, preview_id })).code).toBe(
      'stale_preview',
    );
    expect(await stranger.ok('get_preview', { preview_id })).toEqual({
      preview_id,
      state: 'expired',
    });
    const other = { ...IMPORT, content: 'title\nOther', ...YES, preview_id };
    expect((await tenant.fails('import_records', other)).code).toBe('stale_preview');
  });
});

describe("an agent's word with no preview", () => {
  const record_ids = Array.from({ length: 30 }, (_, at) => at + 1);
  test.each([
    ['20 rows by a filter', 'delete_records', upTo(20), true],
    ['21 rows by a filter', 'delete_records', upTo(21), false],
    ['30 rows by id', 'delete_records', { ...DEALS, record_ids }, true],
    ['new rows', 'import_records', { ...DEALS, content: `title\n${record_ids.join('\n')}` }, true],
    [
      'a title in a schema',
      'apply_schema',
      { content: '{version: 1, entities: [{name: Deals, title: Sales}]}' },
      false,
    ],
  ])('on %s', async (_what, name, args, applies) => {
    const { notes } = await tenant.call(name, { ...args, ...YES });
    expect([tenant.writes().length > 0, notes.includes('Nothing was written')]).toEqual([
      applies,
      !applies,
    ]);
  });

  test('counts the rows that it drops from a one-to-many field', async () => {
    await tenant.insert(
      'Tasks',
      ...record_ids.map((at) => ({ title: `${at}`, parent: { id: 2 } })),
    );
    const args = { entity_name: 'Tasks', record_id: 2, fields_json: { children: [] }, ...YES };
    expect(await tenant.ok('update_record', args)).toHaveProperty('confirmation_required');
  });

  test('does not overwrite a value with no journal, unlike that of a program', async () => {
    const [env, args] = [{ SUPPA_JOURNAL: 'false' }, { task_id: 1, title: 'New', ...YES }];
    const agent = await tenant.connect(env);
    expect(await agent.ok('update_task', args)).toHaveProperty('confirmation_required');
    expect(await agent.ok('update_task', args)).toMatchObject({ title: 'New' });
    const suppa = library({ env: { ...tenant.variables(), ...env } });
    expect((await suppa.call('delete_records', { ...upTo(30), ...YES })).value.deleted).toBe(30);
    expect(keptFiles).toThrow('ENOENT');
  });
});

describe('a preview is true', () => {
  test('of a number that its field rounds', async () => {
    const args = { ...DEALS, record_ids: '1', fields_json: { amount: 0.0049 } };
    expect(await tenant.ok('update_records', args)).toMatchObject({
      proposed_changes: { sample_changes: [{ new: { amount: 0 } }] },
      warnings: [expect.stringContaining('0.0049 to 0')],
    });
  });

  test('of an import that will write nothing, and of an update that changes nothing', async () => {
    const content = 'title,amount\nGood,1\nBad,many';
    expect(await tenant.ok('import_records', { ...DEALS, content })).toMatchObject({
      nothing_to_do: true,
      proposed_changes: { create: 0, refused: 1 },
      warnings: [expect.stringContaining('skip_invalid=true to add 1')],
    });
    const { title } = await tenant.row('Tasks', 1, { title: true });
    expect(await tenant.ok('update_task', { task_id: 1, title })).toHaveProperty('nothing_to_do');
    await tenant.ok('update_task', { task_id: 1, title, ...YES });
    expect(tenant.writes()).toEqual([]);
  });

  test("of a plugin's own steps, which may build on a row that they make", async () => {
    const own = defineOperation({
      name: 'own',
      summary: 'Test.',
      toolset: 'records',
      effect: 'create',
      gate: 'confirm',
      input: {},
      plan: async (_args, context) => ({
        target: { entity: 'Deals', id: null, title: null },
        warnings: ['Mind it.'],
        async *steps() {
          const [{ id }] = yield {
            kind: 'insert',
            entity: 'Deals',
            rows: [{ title: 'Own' }],
            returning: {},
          };
          context.note('Made.');
          return yield* (
            await planUpdate(context, { entity: 'Deals', id, values: { code: 'C' } })
          ).steps();
        },
      }),
    });
    const suppa = library({ operations: [own] });
    const preview = await suppa.call('own', {});
    expect([preview.notes, preview.value.proposed_changes, tenant.writes()]).toEqual([
      [],
      { title: 'Own', code: 'C' },
      [],
    ]);
    expect(await suppa.call('own', { ...YES, preview_id: preview.value.preview_id })).toMatchObject(
      {
        value: { title: 'Own', code: 'C' },
        notices: [
          { code: 'note', isForPerson: false },
          { text: 'Mind it.', isForPerson: true },
          { code: 'change' },
        ],
      },
    );
  });
});

describe('what is kept', () => {
  test('lists every row a page at a time, and is out of date once one has changed', async () => {
    const agent = await tenant.connect({ SUPPA_MAX_RESULT_CHARS: '9000' });
    const { preview_id } = await agent.ok('update_records', {
      ...upTo(60),
      fields_json: { code: 'X' },
    });
    const seen = [];
    for (let offset = 0; offset !== undefined;) {
      const { value, notes } = await agent.call('get_preview', { preview_id, offset });
      seen.push(value.rows.map(({ id }) => id));
      offset = /offset=(\d+)/.exec(notes)?.[1];
    }
    expect([seen.length > 1, seen.flat()]).toEqual([
      true,
      Array.from({ length: 60 }, (_, at) => at + 1),
    ]);
    await tenant.raw('data/Deals/update/60', { fields: { code: 'Theirs' } });
    expect(await stateOf(preview_id)).toBe('expired');
  });

  test('is private, holds no encrypted value, and hides what the entity lists hide', async () => {
    await tenant.ok('add_field', { ...DEALS, field_name: 'pin', field_type: 'text' });
    await tenant.applied('update_field', { ...DEALS, field_name: 'pin', encrypted: true, ...YES });
    const args = { ...DEALS, record_id: 1, fields_json: { pin: 'open-sesame' } };
    const { preview_id } = await tenant.ok('update_record', args);
    await tenant.ok('update_record', { ...args, ...YES });
    await tenant.applied('update_field', {
      ...DEALS,
      field_name: 'title',
      encrypted: true,
      ...YES,
    });
    await tenant.raw('data/Deals/update/2', { fields: { title: 'sesame seeds' } });
    await tenant.ok('update_record', {
      ...DEALS,
      record_id: 2,
      fields_json: { code: 'X' },
      ...YES,
    });
    expect(
      keptFiles()
        .map((path) => readFileSync(path, 'utf8'))
        .join(),
    ).not.toContain('sesame');
    expect(new Set(keptFiles().map((path) => statSync(path).mode & 0o077))).toEqual(new Set([0]));
    const hiding = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Deals' });
    expect((await hiding.fails('get_preview', { preview_id })).code).toBe('refused_by_policy');
  });

  test('is bounded, and a preview that made room is not applied', async () => {
    const limits = { ...LEDGER_LIMITS };
    Object.assign(LEDGER_LIMITS, { previews: 3, chars: 300 });
    try {
      const { preview_id } = await tenant.ok('import_records', IMPORT);
      for (const task_id of [1, 2, 3]) await tenant.ok('update_task', { task_id, title: 'New' });
      expect(keptFiles()).toHaveLength(2);
      expect((await tenant.fails('import_records', { ...IMPORT, ...YES, preview_id })).code).toBe(
        'stale_preview',
      );
    } finally {
      Object.assign(LEDGER_LIMITS, limits);
    }
  });

  test('in version 1 still opens', async () => {
    const stored = JSON.parse(readFileSync('test/stored/previews-v1.json', 'utf8'));
    const { readKept } = await import('../../../../src/domain/core/previews/kept-formats.js');
    for (const [part, text] of Object.entries(stored))
      expect(readKept(part, JSON.stringify(text))).toEqual(text.content);
  });
});

test('on plain --http the id alone carries a preview to another replica, with its time', async () => {
  const agent = await team.start().connect(CURRENT);
  const args = { task_id: 1, deadline: 'tomorrow 15:00' };
  const { preview_id, proposed_changes } = await agent.ok('update_task', args);
  const forged = preview_id.replace(/^\w/, 'n');
  expect((await agent.fails('update_task', { ...args, ...YES, preview_id: forged })).code).toBe(
    'stale_preview',
  );
  tenant.clock.advance(20 * HOUR);
  await agent.ok('update_task', { ...args, ...YES, preview_id });
  expect((await tenant.row('Tasks', 1, { deadline: true })).deadline).toBe(
    proposed_changes.deadline,
  );
});

test('a person may see all the rows before they answer, also where each round is a new call', async () => {
  const shown = [];
  const person = ({ message, requestedSchema: { properties } }) => {
    shown.push(message.match(/→ X/g).length);
    return {
      action: 'accept',
      content: { approve: !properties.show_all, ...(properties.show_all && { show_all: true }) },
    };
  };
  const agent = await team.start({ SUPPA_CONFIRM: 'person' }).connect(CURRENT, { person });
  const answer = await agent.ok('update_records', {
    ...upTo(30),
    fields_json: { code: 'X' },
    ...YES,
  });
  expect([shown, answer.updated]).toEqual([[5, 30], 30]);
});

test('a file that is saved again while a person is asked is not uploaded', async () => {
  const file_path = join(newFolder(), 'invoice.txt');
  writeFileSync(file_path, 'pay 100');
  utimesSync(file_path, 0, 0);
  const person = () => {
    writeFileSync(file_path, 'pay 999');
    return { action: 'accept', content: { approve: true } };
  };
  const agent = await tenant.connect({ SUPPA_CONFIRM: 'person' }, { person });
  const args = { ...DEALS, record_id: 1, file_path, field_name: 'contract' };
  expect((await agent.fails('attach_file_to_record', args)).code).toBe('stale_preview');
});

test('a row that is sent again after a refusal counts once against the cap', async () => {
  const agent = await proxy.connect({ SUPPA_MAX_BATCH_WRITES: '10' });
  proxy.on(/Deals\/remove/, ({ body, forward }) =>
    /\b3\b/.test(JSON.stringify(body)) ? answers(400, { message: 'in use' })() : forward(),
  );
  expect((await agent.ok('delete_records', { ...upTo(8), ...YES })).deleted).toBe(7);
});

test('an update back to the old value is sent after one away from it', async () => {
  const { title } = await tenant.row('Tasks', 1, { title: true });
  const rename = (context, to) =>
    planUpdate(context, { entity: 'Tasks', id: 1, values: { title: to } });
  const thereAndBack = defineOperation({
    name: 'there_and_back',
    summary: 'Rename a task twice.',
    toolset: 'records',
    effect: 'change',
    gate: 'confirm',
    input: {},
    async plan(_args, context) {
      const [there, back] = [await rename(context, 'Away'), await rename(context, title)];
      return {
        target: there.target,
        async *steps() {
          yield* there.steps();
          return yield* back.steps();
        },
      };
    },
  });
  await library({ operations: [thereAndBack] }).call('there_and_back', YES);
  expect(await tenant.row('Tasks', 1, { title: true })).toMatchObject({ title });
});

test.each([5.555, 1.005, -2.675])('%d is stored as its preview shows it', async (amount) => {
  const args = { ...DEALS, record_id: 1, fields_json: { amount } };
  const { proposed_changes } = await tenant.ok('update_record', args);
  expect(await tenant.ok('update_record', { ...args, ...YES })).toMatchObject(proposed_changes);
});
