import { beforeEach, expect, test } from '@jest/globals';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { refusedBy, useTenant } from '../../../support/harness.js';
import { signInTo } from '../../../support/second-tenant.js';

const [staging, production] = [
  useTenant({ rows: 1, directReads: true }),
  useTenant({ rows: 1, directReads: true }),
];
const proxy = useFaultProxy(production);

const schema = (states) => `{version: 1, entities: [
  {name: Kinds, titleField: name, fields: [
    {name: name, type: multi-language}, {name: parent, type: many-to-one, target: Kinds},
    {name: flagship, type: many-to-one, target: Machines}]},
  {name: Machines, titleField: name, options: [customFields], fields: [
    {name: name, type: text}, {name: code, type: text},
    {name: kind, type: many-to-one, target: Kinds, required: true},
    {name: fits, type: many-to-many, target: Machines},
    {name: keeper, type: many-to-one, target: Users},
    {name: state, type: enum, values: "${states}"}],
   customFields: [{name: depth, type: integer, contexts: [{field: code, value: P}]}]},
  {name: MachinesRates, parent: Machines, fields: [{name: days, type: integer},
    {name: kind, type: many-to-one, target: Kinds}, {name: payer, type: many-to-one, target: Users}]}]}`;

const copy = (args = {}, agent = production) =>
  agent.applied('copy_records', {
    source: staging.sandbox.url,
    entity_names: 'Machines,Kinds',
    dry_run: false,
    ...args,
  });
const counts = ({ entities }, ...keys) =>
  Object.fromEntries(entities.map((one) => [one.entity, keys.map((key) => one[key])]));
const update = (tenant, entity, id, values) =>
  tenant.ok('update_record', {
    entity_name: entity,
    record_id: id,
    fields_json: values,
    confirm: true,
  });

/** All that is copied, without the ids. */
async function contents(tenant) {
  const name = { name: true };
  const all = [
    await tenant.rows('Kinds', { ...name, parent: name, flagship: name }),
    await tenant.rows('Machines', {
      ...name,
      code: true,
      kind: name,
      fits: name,
      state: { value: true },
      customFields: { depth: true },
    }),
    await tenant.rows('MachinesRates', { owner: name, days: true }),
  ];
  const bare = (key, value) =>
    ['id', 'key'].includes(key) || key.startsWith('$') ? undefined : value;
  return all.map((rows) => rows.map((row) => JSON.stringify(row, bare)).sort());
}

let pumps, pump, lift, rates;
beforeEach(async () => {
  await signInTo(staging.sandbox);
  await staging.ok('apply_schema', { content: schema('free,rented,lost'), dry_run: false });
  await production.ok('apply_schema', { content: schema('rented,free'), dry_run: false });
  // So that no id means the same on both.
  const [old] = await production.insert('Kinds', { name: { en: 'Old' } });
  await production.ok('delete_record', { entity_name: 'Kinds', record_id: old, confirm: true });

  let all;
  [pumps, all] = await staging.insert(
    'Kinds',
    { name: { en: 'Pumps', uk: 'Насоси' } },
    { name: { en: 'All' } },
  );
  [pump, lift] = await staging.insert(
    'Machines',
    { name: 'Pump', code: 'P', kind: { id: pumps }, customFields: { depth: 9 } },
    { name: 'Lift', code: 'L', kind: { id: all } },
  );
  await update(staging, 'Kinds', pumps, { parent: all, flagship: pump });
  await update(staging, 'Machines', pump, { fits: [lift], state: 'free' });
  await update(staging, 'Machines', lift, { fits: [pump] });
  rates = await staging.insert(
    'MachinesRates',
    ...[1, 7, 30].map((days) => ({ owner: { id: pump }, days })),
  );
  staging.requests.length = production.requests.length = 0;
});

test('a dry run counts, the copy carries everything, and a rerun writes nothing', async () => {
  const { proposed_changes: planned } = await copy({ dry_run: true });
  expect([counts(planned, 'create'), production.writes()]).toEqual([
    { Kinds: [2], Machines: [2], MachinesRates: [3] },
    [],
  ]);

  const copied = await copy();
  expect([
    counts(copied, 'in_source', 'created', 'updated', 'in_target'),
    copied.left_behind,
  ]).toEqual([{ Kinds: [2, 2, 0, 2], Machines: [2, 2, 0, 2], MachinesRates: [3, 3, 0, 3] }, []]);
  expect(await contents(production)).toEqual(await contents(staging));

  production.requests.length = 0;
  expect(counts(await copy(), 'unchanged')).toEqual({
    Kinds: [2],
    Machines: [2],
    MachinesRates: [3],
  });
  expect([...production.writes(), ...staging.writes()]).toEqual([]);
});

test('changes follow, a deleted tabular row too, and each copy can be undone', async () => {
  await copy();
  const first = await contents(production);
  await update(staging, 'Kinds', pumps, {
    name: { en: 'Pumps', uk: 'Насоси', pl: 'Pompy' },
    parent: null,
  });
  await staging.ok('delete_record', {
    entity_name: 'MachinesRates',
    record_id: rates[1],
    confirm: true,
  });
  expect(counts(await copy(), 'created', 'updated', 'removed')).toEqual({
    Kinds: [0, 1, 0],
    Machines: [0, 0, 0],
    MachinesRates: [0, 0, 1],
  });
  expect(await contents(production)).toEqual(await contents(staging));

  await production.ok('undo', { confirm: true });
  expect(await contents(production)).toEqual(first);
  await production.ok('undo', { confirm: true });
  expect(await contents(production)).toEqual([[], [], []]);
});

const remove = (entity_name, record_id) =>
  staging.ok('delete_record', { entity_name, record_id, confirm: true });
const ratesHere = () => production.rows('MachinesRates', { days: true, payer: { id: true } });
async function expectQuietRerun() {
  production.requests.length = 0;
  await copy();
  expect(production.writes()).toEqual([]);
}

const addField = (tenant, entity_name, field_name, more = {}) =>
  tenant.ok('add_field', { entity_name, field_name, field_type: 'text', ...more });

test('a changed tabular row is updated in place, and keeps what only the target has', async () => {
  await addField(production, 'MachinesRates', 'note');
  await copy();
  const [, week, month] = await ratesHere();
  await update(production, 'MachinesRates', month.id, { note: 'Ours' });
  await remove('MachinesRates', rates[0]);
  await update(staging, 'MachinesRates', rates[2], { days: 31 });
  expect((await copy({ dry_run: true })).proposed_changes.sample_changes).toMatchObject([
    { entity: 'MachinesRates', old: { days: 30 }, new: { days: 31 } },
  ]);
  expect(counts(await copy(), 'created', 'updated', 'removed').MachinesRates).toEqual([0, 1, 1]);
  expect(await production.rows('MachinesRates', { days: true, note: true })).toMatchObject([
    { id: week.id },
    { id: month.id, days: 31, note: 'Ours' },
  ]);

  await update(staging, 'MachinesRates', rates[1], { kind: pumps });
  const keyed = await copy({ key_fields_json: { MachinesRates: 'days' } });
  expect(counts(keyed, 'created', 'updated', 'removed').MachinesRates).toEqual([0, 1, 0]);
});

test('a tabular row about something else takes nothing over from the one that it replaces', async () => {
  await update(staging, 'MachinesRates', rates[0], { kind: pumps });
  await copy();
  const [fresh] = await staging.insert('Kinds', { name: { en: 'Fresh' } });
  await update(staging, 'MachinesRates', rates[0], { kind: fresh, days: 2 });
  expect(counts(await copy(), 'created', 'updated', 'removed').MachinesRates).toEqual([1, 0, 1]);
  await expectQuietRerun();
});

test('a tabular row with a unique value follows it: when changed, moved, or deleted and made again', async () => {
  for (const tenant of [staging, production])
    await addField(tenant, 'MachinesRates', 'serial', { unique: true });
  await update(staging, 'MachinesRates', rates[0], { serial: 'S-1' });
  await copy();
  const [{ id }] = await ratesHere();
  await staging.raw(`data/MachinesRates/update/${rates[0]}`, {
    fields: { days: 99, kind: { id: pumps }, owner: { id: lift } },
  });
  await production.ok('delete_record', {
    entity_name: 'MachinesRates',
    record_id: id,
    confirm: true,
  });
  expect((await copy()).left_behind).toEqual([]);
  expect(
    await production.row('MachinesRates', id, { days: true, owner: { name: true } }),
  ).toMatchObject({ days: 99, owner: { name: 'Lift' } });
  await expectQuietRerun();
});

test('a record that was deleted here comes back only on request, with its tabular rows once', async () => {
  await copy();
  const record_id = await production.idOf('Machines', 'name', 'Pump');
  await production.ok('delete_record', { entity_name: 'Machines', record_id, confirm: true });
  production.requests.length = 0;
  expect([counts(await copy(), 'conflicts').Machines, production.writes()]).toEqual([[1], []]);
  expect(counts(await copy({ if_deleted: 'restore' }), 'restored', 'created')).toMatchObject({
    Machines: [1, 0],
    MachinesRates: [undefined, 0],
  });
  expect(await contents(production)).toEqual(await contents(staging));
});

test('a record in a cycle comes back too', async () => {
  await copy();
  const [, { id: record_id }] = await production.rows('Kinds', {}, [
    { field: 'id', comparator: '>', value: 0 },
  ]);
  await production.ok('delete_record', { entity_name: 'Kinds', record_id, confirm: true });
  await copy({ if_deleted: 'restore' });
  expect(await contents(production)).toEqual(await contents(staging));
});

test('a tabular row is not taken from a record that only the target has', async () => {
  for (const tenant of [staging, production])
    await addField(tenant, 'MachinesRates', 'serial', { unique: true });
  await update(staging, 'MachinesRates', rates[0], { serial: 'S-1' });
  const [kind] = await production.insert('Kinds', { name: { en: 'Ours' } });
  const [ours] = await production.insert('Machines', { name: 'Ours', kind: { id: kind } });
  const [line] = await production.insert('MachinesRates', {
    owner: { id: ours },
    serial: 'S-1',
    days: 5,
  });
  expect(counts(await copy(), 'conflicts').MachinesRates).toEqual([1]);
  expect(await production.row('MachinesRates', line, { days: true })).toMatchObject({ days: 5 });
});

test('firms are told apart by a unique field, and by name only where one has none', async () => {
  const firms = (tenant) =>
    tenant.rows('Companies', { name: true, taxId: true, city: true }, [
      { field: 'name', comparator: 'in', value: ['Явір', 'Дуб', 'Граб'] },
    ]);
  await staging.insert(
    'Companies',
    { name: 'Явір', taxId: '11111111', city: 'Луцьк' },
    { name: 'Дуб', taxId: '33333333' },
    { name: 'Граб' },
  );
  await production.insert(
    'Companies',
    { name: 'Явір', taxId: '22222222', city: 'Рівне' },
    { name: 'Дуб' },
    { name: 'Граб', taxId: '44444444' },
  );
  const byName = await copy({
    entity_names: 'Companies',
    key_fields_json: { Companies: 'name' },
    dry_run: true,
  });
  expect(byName.proposed_changes.left_behind).toMatchObject([
    { reason: expect.stringContaining('another taxId'), rows: 1 },
  ]);
  await copy({ entity_names: 'Companies' });
  expect(await firms(production)).toMatchObject([
    { taxId: '22222222', city: 'Рівне' },
    { name: 'Дуб', taxId: '33333333' },
    { name: 'Граб', taxId: '44444444' },
    { taxId: '11111111', city: 'Луцьк' },
  ]);
});

test('a user is matched by name, and what has no match is named', async () => {
  await production.insert('Users', { firstName: 'Other', lastName: 'Person' });
  const [here] = await production.insert('Users', { firstName: 'Ada', lastName: 'Both' });
  const [both, gone] = await staging.insert(
    'Users',
    { firstName: 'Ada', lastName: 'Both' },
    { firstName: 'Bo', lastName: 'Gone' },
  );
  await update(staging, 'Machines', pump, { keeper: both });
  await update(staging, 'Machines', lift, { keeper: gone, state: 'lost' });

  expect((await copy()).left_behind).toEqual(
    expect.arrayContaining([
      {
        entity: 'Machines',
        field: 'keeper',
        reason: 'Users has no such record here',
        rows: 1,
        examples: [`Bo Gone (id ${gone})`],
      },
      {
        entity: 'Machines',
        field: 'state',
        reason: 'the enum lacks the value',
        rows: 1,
        examples: ['lost'],
      },
    ]),
  );
  const machines = await production.rows('Machines', { name: true, keeper: { id: true } });
  expect(Object.fromEntries(machines.map(({ name, keeper }) => [name, keeper?.id]))).toEqual({
    Pump: here,
    Lift: undefined,
  });
});

test('a title that agrees in one language and differs in another stays behind', async () => {
  const lock = { name: { en: 'Lock', uk: 'Замок' } };
  await production.insert('Kinds', lock);
  const [castle] = await staging.insert('Kinds', { name: { en: 'Castle', uk: 'Замок' } });
  const args = { entity_names: 'Kinds', filters_json: [{ field: 'id', value: castle }] };
  expect(JSON.stringify(await copy({ ...args, dry_run: true }))).toContain('1 row from');
  expect((await copy(args)).left_behind).toMatchObject([
    { entity: 'Kinds', reason: expect.stringContaining('a key that tells them apart'), rows: 1 },
  ]);
  expect(await production.rows('Kinds', { name: true })).toMatchObject([lock]);
});

test('rows that share a key stay behind with their tabular rows, until a key tells them apart', async () => {
  await update(staging, 'Machines', lift, { name: 'Pump' });
  expect(counts(await copy(), 'created', 'refused')).toEqual({
    Kinds: [2, 0],
    Machines: [0, 2],
    MachinesRates: [0, 3],
  });
  await copy({ key_fields_json: { Machines: ['name', 'kind'] } });
  expect(await contents(production)).toEqual(await contents(staging));
});

test('a filter takes the tabular rows of its records alone, and a required relation must match', async () => {
  const filters_json = [{ field: 'code', value: 'L' }];
  expect((await copy({ entity_names: 'Machines', filters_json })).left_behind).toMatchObject([
    { reason: 'It needs kind, and Kinds has no such record here.', rows: 1 },
  ]);
  expect(counts(await copy({ filters_json: { Machines: filters_json } }), 'in_target')).toEqual({
    Kinds: [2],
    Machines: [1],
    MachinesRates: [0],
  });
});

test('a copy that stopped is finished by the same call', async () => {
  proxy.on(/MachinesRates\/insert/, answers(500), 1);
  await expect(copy({}, await proxy.connect())).rejects.toThrow('Stopped with');
  await copy();
  expect(await contents(production)).toEqual(await contents(staging));
});

test.each([
  [{ entity_names: 'Users' }, 'Users cannot be copied'],
  [{ entity_names: 'MachinesRates' }, 'is a tabular part'],
  [{ key_fields_json: { Machines: 'fits' } }, 'cannot be compared'],
  [{ key_fields_json: { Machine: 'code' } }, 'neither copied nor pointed at'],
  [{ key_fields_json: { Kinds: ['name', 'parent'] } }, 'leads back to Kinds'],
  [{ filters_json: [{ field: 'code', value: 'L' }] }, 'which entity'],
])('%j is refused before any write', async (args, message) => {
  await expect(copy(args)).rejects.toThrow(message);
  expect(production.writes()).toEqual([]);
});

test.each([
  ['SUPPA_DENIED_ENTITIES', 'Kinds'],
  ['SUPPA_WRITABLE_ENTITIES', 'Kinds'],
  ['SUPPA_MAX_BATCH_WRITES', '1'],
])('%s stops the copy before its first write', async (setting, value) => {
  const agent = await production.connect({ [setting]: value });
  const args = { source: staging.sandbox.url, entity_names: 'Machines,Kinds', dry_run: false };
  expect([await agent.fails('copy_records', args), production.writes()]).toMatchObject([
    refusedBy(setting),
    [],
  ]);
});

test('a tabular part hidden by policy is said to stay behind', async () => {
  const agent = await production.connect({ SUPPA_DENIED_ENTITIES: 'MachinesRates' });
  expect((await copy({}, agent)).left_behind).toEqual([
    { entity: 'Machines', reason: 'a tabular part hidden by policy was not copied' },
  ]);
});
