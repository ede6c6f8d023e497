import { beforeEach, describe, expect, test } from '@jest/globals';
import { join } from 'node:path';
import { readSheet } from 'read-excel-file/node';
import { changeIdIn, refusedBy, useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';
import { forgetBackups, remove, setValues } from '../../../support/tenant-dump.js';

const tenant = useTenant({ rows: 700, directReads: true });
const folder = useFolders();
beforeEach(forgetBackups);

const DEALS = { entity_names: 'Deals,Companies' };
async function backUp(args = DEALS) {
  const { id } = await tenant.ok('create_backup', args);
  tenant.clock.advance(3_600_000);
  return id;
}

async function damage() {
  await setValues(tenant, 'Deals', 1, { amount: 5, company: { id: 2 } });
  await setValues(tenant, 'Deals', 650, { amount: 6 });
  await remove(tenant, 'Companies', 6);
  await tenant.insert('Companies', { name: '=New()' });
}

const DAMAGE = [
  { entity: 'Companies', id: 6, change: 'deleted' },
  { entity: 'Companies', id: 7, title: '=New()', change: 'added' },
  { entity: 'Deals', id: 1, change: 'changed', field: 'amount', before: 15084.59, after: 5 },
  {
    id: 1,
    field: 'company',
    before: { id: 5, name: "O'Neill & Sons" },
    after: { id: 2, name: 'Карпатська кава' },
  },
  { id: 650, field: 'amount', after: 6 },
];

describe('compare_backup', () => {
  test('counts, and then lists by field, what differs from the tenant or from a later backup', async () => {
    const backup = await backUp();
    expect(await tenant.ok('compare_backup', { backup })).toMatchObject({
      identical: true,
      counts: [],
    });
    await damage();
    await tenant.ok('add_field', {
      entity_name: 'Deals',
      field_name: 'margin',
      field_type: 'integer',
    });
    const to = await backUp();
    for (const args of [{ backup }, { backup, to }])
      expect(await tenant.ok('compare_backup', args)).toMatchObject({
        identical: false,
        counts: [
          { entity: 'Companies', added: 1, deleted: 1, changed: 0 },
          { entity: 'Deals', added: 0, deleted: 0, changed: 2, fields: { amount: 2, company: 1 } },
        ],
        schema: [expect.stringContaining('add field Deals.margin')],
        rows: DAMAGE,
      });
    expect((await tenant.ok('compare_backup', { backup: to, to: backup })).counts[0]).toMatchObject(
      { added: 1, deleted: 1 },
    );
  });

  test('gives each row once over its pages, also where they are cut to size, and narrows to records', async () => {
    const backup = await backUp();
    await damage();
    const [agent, rows] = [await tenant.connect({ SUPPA_MAX_RESULT_CHARS: '1500' }), []];
    for (let offset = '0'; offset;) {
      const { value, notes } = await agent.call('compare_backup', { backup, offset });
      rows.push(...value.rows);
      offset = /offset=(\d+)/.exec(notes)?.[1];
    }
    expect(rows).toMatchObject(DAMAGE);
    const one = { backup, entity_names: 'Deals', record_ids: '650' };
    expect((await tenant.ok('compare_backup', one)).rows).toMatchObject([{ id: 650 }]);
    expect(
      (await tenant.fails('compare_backup', { ...one, record_ids: '9999' })).message,
    ).toContain('9999');
  });

  test('saves a workbook with the counts first', async () => {
    const [backup, output_path] = [await backUp(), join(folder(), 'changes.xlsx')];
    await damage();
    await tenant.ok('compare_backup', { backup, output_path });
    expect((await readSheet(output_path, 1))[2]).toEqual([
      'Deals',
      0,
      0,
      2,
      'amount: 2, company: 1',
    ]);
    const records = await readSheet(output_path, 'Records');
    expect(records[2].slice(0, 3)).toEqual(['Companies', 7, '=New()']);
    expect(records[4].slice(4)).toEqual([
      'changed',
      'Company',
      "O'Neill & Sons",
      'Карпатська кава',
    ]);
  });

  test('shows where two long texts part', async () => {
    const notes = (word) => ({ notes: `<p>${'Слово '.repeat(500)}${word} end</p>` });
    await setValues(tenant, 'Deals', 1, notes('old'));
    const backup = await backUp();
    await setValues(tenant, 'Deals', 1, notes('new'));
    const [{ before, after }] = (await tenant.ok('compare_backup', { backup })).rows;
    expect([before, after]).toEqual([
      expect.stringMatching(/^….{60}old end/),
      expect.stringMatching(/^….{60}new end/),
    ]);
  });
});

describe('query with backup', () => {
  test('answers as the tenant did then, and sends it nothing', async () => {
    await remove(tenant, 'Deals', 3);
    await remove(tenant, 'Companies', 1);
    const statements = [
      'select * from Deals order by id',
      "select c.name, title_of('Deals.stage', stage), count(*) from Deals left join Companies c on c.id = company group by 1, 2",
      'select count(*), sum(price) from DealsItems',
      'select * from Deals_tags order by 1, 2',
      'select status, count(*) from Tasks group by 1',
    ];
    const agent = await tenant.connect({
      SUPPA_MAX_RESULT_CHARS: '2000000',
      SUPPA_MAX_RECORDS: '1000',
    });
    const ask = (args) =>
      Promise.all(statements.map((sql) => agent.ok('query', { sql, limit: 1000, ...args })));
    const [then, backup] = [await ask({}), await backUp({})];
    await damage();
    tenant.requests.length = 0;
    expect(await ask({ backup })).toEqual(then);
    expect(tenant.requests).toEqual([]);
  });

  test('takes the folder of a backup or of several, and names a table that the backup lacks', async () => {
    const output_path = folder();
    const { path } = await tenant.ok('create_backup', { entity_names: 'Tags', output_path });
    for (const backup of [path, output_path, `"${join(path, 'manifest.json')}"`])
      expect(await tenant.ok('query', { sql: 'select count(*) n from Tags', backup })).toEqual([
        { n: 3 },
      ]);
    expect(
      (await tenant.fails('query', { sql: 'select * from Deals', backup: path })).message,
    ).toContain('This backup holds no "Deals"');
  });
});

test("today's entity lists apply to what a backup shows", async () => {
  const backup = await backUp({});
  await damage();
  await tenant.applied('update_field', {
    entity_name: 'Companies',
    field_name: 'city',
    title: 'Town',
    confirm: true,
  });
  const agent = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Companies,Tasks' });
  const compared = await agent.ok('compare_backup', { backup });
  expect(compared).toMatchObject({ schema: [], not_compared: [], counts: [{ entity: 'Deals' }] });
  expect(compared.rows[1]).toMatchObject({ before: { id: 5 }, after: { id: 2 } });
  const history = await agent.ok('record_history', { entity_name: 'Deals', record_id: 1 });
  expect(JSON.stringify([compared, history])).not.toMatch(/"id":[25],"name"/);
  for (const table of ['Companies', 'Checklists', 'TasksComments'])
    expect(
      (await agent.fails('query', { sql: `select * from ${table}`, backup })).message,
    ).toContain('This backup holds no');
  for (const name of ['compare_backup', 'restore_backup'])
    expect(await agent.fails(name, { backup, entity_names: 'Companies' })).toMatchObject(
      refusedBy('SUPPA_DENIED_ENTITIES'),
    );
  expect(JSON.stringify(await agent.ok('diff_schemas', { source: backup }))).not.toContain('city');
});

describe('record_history', () => {
  const history = (record_id) => tenant.call('record_history', { entity_name: 'Deals', record_id });

  test("tells our own changes from others', which have a window and no author", async () => {
    const first = await backUp();
    await setValues(tenant, 'Deals', 1, { amount: 5 });
    const second = await backUp();
    await setValues(tenant, 'Deals', 1, { amount: 6 });
    const ours = await tenant.call('update_record', {
      entity_name: 'Deals',
      record_id: 1,
      fields_json: { amount: 7, company: 2 },
      confirm: true,
    });
    tenant.clock.advance(3_600_000);
    await remove(tenant, 'Deals', 1);

    const { value, notes } = await history(1);
    const at = (hour) => `2027-01-20T${hour}:00:00.000Z`;
    const change_id = changeIdIn(ours.notes);
    expect(value.slice(0, 6)).toEqual([
      { change: 'deleted', not_before: at(12), time: at(13), source: 'now' },
      ...[
        { field: 'amount', before: 6, after: 7 },
        {
          field: 'company',
          before: { id: 5, name: "O'Neill & Sons" },
          after: { id: 2, name: 'Карпатська кава' },
        },
      ].map((one) => ({
        change: 'changed',
        time: at(12),
        source: 'journal',
        operation: 'update_record',
        change_id,
        ...one,
      })),
      {
        change: 'changed',
        field: 'amount',
        before: 5,
        after: 6,
        not_before: at(11),
        time: at(12),
        source: 'journal',
      },
      {
        change: 'changed',
        field: 'amount',
        before: 15084.59,
        after: 5,
        not_before: at(10),
        time: at(11),
        source: second,
      },
      { change: 'first seen', time: at(10), source: first },
    ]);
    expect(notes).toMatch(/2 backups.*up to 2 h apart.*no known author/);
  });

  test('says so where there is no backup, and fails for a record that never was', async () => {
    expect((await history(1)).notes).toContain('No backup here');
    expect((await history(9999)).value.error.code).toBe('not_found');
  });
});

test('a hidden stage leaves tasks with no status, in a backup too', async () => {
  await tenant.ok('create_backup', { entity_names: 'Tasks' });
  const agent = await tenant.connect({ SUPPA_DENIED_FIELDS: 'Tasks.stage' });
  const error = await agent.fails('query', { sql: 'select status from Tasks', backup: 'latest' });
  expect(error.message).toContain('status');
});
