import { expect, test } from '@jest/globals';
import { ids, titles, useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const create = (fields_json) => ({ entity_name: 'Deals', fields_json });
const update = (fields_json, more = {}) => ({
  ...create(fields_json),
  record_id: 1,
  confirm: true,
  ...more,
});

test('values are read by the type of their field', async () => {
  const agent = await tenant.connect({ SUPPA_TZ: 'America/Los_Angeles' });
  const meta = { $readAccess: ['kept'], deletedAt: null };
  const given = { title: 2027, code: '007', amount: '1250.50', isKey: 'true', owner: 2, meta };
  const dates = { expectedClose: '25.01.2027', closedAt: '2027-01-25' };
  expect(
    await agent.ok(
      'create_record',
      create({ ...given, ...dates, stage: 'won', channels: ['web', 'Phone'], notes: 'a < b' }),
    ),
  ).toMatchObject({
    title: '2027',
    code: '007',
    amount: 1250.5,
    isKey: true,
    owner: { id: 2, fullName: 'Taras Shevchuk' },
    meta,
    expectedClose: '2027-01-25',
    closedAt: '2027-01-25T08:00:00.000Z',
    stage: { value: 'won' },
    channels: [{ value: 'web' }, { value: 'phone' }],
    notes: '<p>a &lt; b</p>',
  });
});

test('an array is one write, and a value is looked up once', async () => {
  const rows = Array.from({ length: 50 }, (_, at) => ({
    title: `Deal ${at}`,
    stage: 'lead',
    owner: 'Taras',
  }));
  expect(titles(await tenant.ok('create_record', create(rows)))).toEqual(titles(rows));
  expect(tenant.writes()).toHaveLength(1);
  expect(tenant.requests.length).toBeLessThan(7);
});

test.each([
  [[{ title: 'a' }, { title: 'b', stage: 'wno' }], /fields_json\[1\]: stage has no value "wno"/],
  [{ titel: 'a' }, /nearest real one is "title"/],
  [{ amount: '1 250,50' }, /plain decimal/],
  [{ probability: 1.5 }, /whole number/],
  [{ owner: { name: 'x' } }, /names none/],
  [{ tags: { put: [1] } }, /does not say which/],
  [{ 'owner.fullName': 'x' }, /is a path/],
  [{ deletedAt: '2027-01-01' }, /cannot be written/],
  [{ notes: '<4231 chars — identical to the value this call wrote>' }, /marker/],
  [[], /array of 1 to 1000/],
  [Array(1001).fill({}), /array of 1 to 1000/],
])('bad values %# are refused, and nothing is written', async (fields, cause) => {
  expect((await tenant.fails('create_record', create(fields))).message).toMatch(cause);
  expect(tenant.writes()).toEqual([]);
});

test("the tenant's own refusal is passed on", async () => {
  expect(await tenant.fails('create_record', create({ amount: 1 }))).toMatchObject({
    code: 'tenant_refused',
    message: expect.stringContaining('title'),
  });
});

test('merge patches json one level deep, and without it json is replaced', async () => {
  await tenant.ok('update_record', update({ meta: { a: 1, b: { x: 1, y: 2 } } }));
  expect(
    (await tenant.ok('update_record', update({ meta: { b: { x: 9 }, c: 3 } }, { merge: true })))
      .meta,
  ).toEqual({ a: 1, b: { x: 9 }, c: 3 });
  expect((await tenant.fails('update_record', update({ meta: [1] }, { merge: true }))).code).toBe(
    'invalid_argument',
  );
  expect((await tenant.ok('update_record', update({ meta: { d: 4 } }))).meta).toEqual({ d: 4 });
});

test('null clears a field of any kind', async () => {
  const cleared = await tenant.ok(
    'update_record',
    update({ amount: null, stage: null, tags: null }),
  );
  expect(cleared).toMatchObject({ amount: null, stage: null, tags: [] });
});

test('adding to a list keeps its link to a soft-deleted record', async () => {
  await tenant.ok('update_record', update({ tags: [1] }));
  const tag = { entity_name: 'Tags', record_id: 1, confirm: true };
  await tenant.ok('delete_record', tag);
  await tenant.ok('update_record', update({ tags: { add: [2] } }));
  await tenant.ok('restore_record', tag);
  expect(ids((await tenant.row('Deals', 1, { tags: true })).tags)).toEqual([1, 2]);
});

test.each(['Deals', 'DeleteRequests'])(
  'a delete in %s goes out by id, and a restore undoes it',
  async (entity_name) => {
    const before = await tenant.rows(entity_name, { title: true });
    const record = { entity_name, record_id: 1, confirm: true };
    expect(await tenant.ok('delete_record', record)).toEqual({ ...before[0], deleted: true });
    expect(tenant.writes()[0].body.conditions.filters).toEqual([
      { field: 'id', comparator: '=', value: 1 },
    ]);
    expect(await tenant.rows(entity_name, { title: true })).toEqual(before.slice(1));
    expect((await tenant.call('restore_record', record)).notes).toContain('assumed');
    expect(await tenant.rows(entity_name, { title: true })).toEqual(before);
  },
);

test.each([
  ['update_record', { record_id: 9999, fields_json: { title: 'x' } }, 'not_found'],
  ['delete_record', { record_id: 9999 }, 'not_found'],
  ['restore_record', { record_id: 9999 }, 'not_found'],
  ['restore_record', { record_id: 1 }, 'conflict'],
])('%s %j fails as %s', async (name, args, code) => {
  expect((await tenant.fails(name, { entity_name: 'Deals', confirm: true, ...args })).code).toBe(
    code,
  );
  expect(tenant.writes()).toEqual([]);
});

test('a copy takes files and relations only on request', async () => {
  const fields = { title: true, tags: true, attachments: true };
  const copy = async (options) =>
    tenant.row(
      'Deals',
      (await tenant.ok('copy_record', { entity_name: 'Deals', record_id: 1, ...options })).id,
      fields,
    );
  const { title, tags } = await tenant.row('Deals', 1, fields);
  expect(await copy({})).toEqual({ id: 201, title, tags: [], attachments: [] });
  expect(await copy({ copy_files: true, copy_relations: true })).toMatchObject({
    tags,
    attachments: [{}],
  });
});

test('an update appends to rich text', async () => {
  const { notes } = await tenant.row('Deals', 1, { notes: true });
  await tenant.applied('update_record', {
    entity_name: 'Deals',
    record_id: 1,
    fields_json: { notes: { append: 'a < b' } },
    confirm: true,
  });
  expect((await tenant.row('Deals', 1, { notes: true })).notes).toBe(`${notes}<p>a &lt; b</p>`);
});
