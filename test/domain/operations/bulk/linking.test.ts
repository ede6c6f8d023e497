import { describe, expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 5 });
const load = (entity_name, content, more = {}) =>
  tenant.applied('import_records', { entity_name, content, dry_run: false, ...more });
const refusals = async (entity_name, content, more = {}) =>
  JSON.stringify(await load(entity_name, content, { dry_run: true, ...more }));
const dealNamed = async (title, fields) =>
  tenant.row('Deals', await tenant.idOf('Deals', 'title', title), fields);

async function makeKinds() {
  await tenant.ok('create_entity', {
    name: 'Kinds',
    title: 'Kinds',
    title_field_name: 'name',
    fields_json: [
      { name: 'name', type: 'multi-language' },
      { name: 'code', type: 'text' },
      { name: 'rank', type: 'integer', maxValue: 9 },
      { name: 'above', type: 'relation', target: 'Kinds' },
    ],
  });
}

const tree = async () =>
  Object.fromEntries(
    (await tenant.rows('Kinds', { code: true, above: { code: true } })).map(({ code, above }) => [
      code,
      above?.code ?? null,
    ]),
  );

describe('an id that comes with the title of another record', () => {
  test('yields to the title in an import, or is refused where no record has it', async () => {
    const [pumps, lifts] = await tenant.insert('Companies', { name: 'Pumps' }, { name: 'Lifts' });
    const [red, blue] = await tenant.insert('Tags', { name: 'Red' }, { name: 'Blue' });
    const [company, tags] = [{ id: lifts, name: 'Pumps' }, [{ id: blue, name: 'Red' }]];
    await load('Deals', JSON.stringify([{ title: 'a', company, tags }]));
    await load('Deals', `title,company,tags\nb,Pumps (#${lifts}),Red (#${blue})`);
    await load('Deals', `title,company,company.name,tags\nc,${lifts},Pumps,Red`);
    await load('Deals', `title,company.id,company.name,tags\nd,${lifts},Pumps,Red`);
    for (const title of 'abcd')
      expect(await dealNamed(title, { company: { id: true }, tags: { id: true } })).toMatchObject({
        company: { id: pumps },
        tags: [{ id: red }],
      });
    const stranger = [{ title: 'e', company: { id: lifts, name: 'Cranes' } }];
    expect(await refusals('Deals', JSON.stringify(stranger))).toContain('names no record');
  });

  test('is refused in fields_json, and one that agrees is taken', async () => {
    const [pumps, lifts] = await tenant.insert('Companies', { name: 'Pumps' }, { name: 'Lifts' });
    const [tag] = await tenant.insert('Tags', { name: 'Red' });
    const deal = (values) => ({ entity_name: 'Deals', fields_json: { title: 'a', ...values } });
    for (const values of [
      { company: { id: lifts, name: 'Pumps' } },
      { tags: { add: [{ id: tag, name: 'Blue' }] } },
    ]) {
      expect((await tenant.fails('create_record', deal(values))).code).toBe('conflict');
      const update = { ...deal(values), record_id: 1, confirm: true };
      expect((await tenant.fails('update_record', update)).code).toBe('conflict');
    }
    expect(tenant.writes()).toEqual([]);
    const made = await tenant.ok('create_record', deal({ company: { id: pumps, name: 'pumps' } }));
    expect(made.company.id).toBe(pumps);
  });

  test("yields to an enum's value", async () => {
    const group = [{ field: 'name', comparator: '=', value: 'Deals.stage' }];
    const [first, second] = await tenant.rows('Enums', { value: true }, group);
    const deal = (value) => ({
      entity_name: 'Deals',
      fields_json: { title: 'a', stage: { id: first.id, value } },
    });
    await tenant.ok('create_record', deal(second.value));
    expect((await dealNamed('a', { stage: { id: true } })).stage.id).toBe(second.id);
    expect((await tenant.fails('create_record', deal('nonsense'))).code).toBe('not_found');
  });
});

test('text by language is a key in any of its languages, and a key translates nothing', async () => {
  await makeKinds();
  const name = { en: 'Pumps', uk: 'Насоси' };
  const key = { key_fields: 'name' };
  expect(await load('Kinds', JSON.stringify([{ name }]), key)).toMatchObject({ created: 1 });
  expect(await load('Kinds', JSON.stringify([{ name }]), key)).toMatchObject({ unchanged: 1 });
  expect(await load('Kinds', 'name,code\nНасоси,P', key)).toMatchObject({ created: 0, updated: 1 });
  expect(await load('Kinds', 'name,code\nPumps,P', key)).toMatchObject({ unchanged: 1 });
  expect(await tenant.rows('Kinds', { name: true })).toMatchObject([{ name }]);
  expect(await refusals('Kinds', 'name,code\nPumps,1\nНасоси,2', key)).toContain(
    'same key as row 2',
  );
});

test('a column matches a relation by another field, and never takes a code for an id', async () => {
  await makeKinds();
  const [, coded] = await tenant.insert('Kinds', { code: 'x' }, { code: '1' });
  await load('Kinds', 'code,above.code\na,1');
  await load('Kinds', 'code,Код групи\nb,1', { mapping_json: { 'Код групи': 'above.code' } });
  expect((await tenant.rows('Kinds', { above: { id: true } })).slice(2)).toMatchObject([
    { above: { id: coded } },
    { above: { id: coded } },
  ]);
  const args = { entity_name: 'Kinds', content: 'code,above.cod\nc,1' };
  expect((await tenant.fails('import_records', args)).message).toContain('names no text');
});

describe('a row that points at another of its file', () => {
  const FILE = 'code,name,above.code\nc,Leaf,b\na,Root,\nb,Branch,a\nold,Old,c';
  const KEY = { key_fields: 'code' };

  test('is linked wherever that stands, once, and undo takes all of it back', async () => {
    await makeKinds();
    await tenant.insert('Kinds', { code: 'old' });
    const preview = await refusals('Kinds', FILE, KEY);
    expect(preview).toContain('"create":3,"update":1,"delete":0,"unchanged":0,"refused":0');
    expect(preview).toContain('"above":{"row":3}');
    expect(preview).not.toMatch(/\d{16}/);
    expect(await load('Kinds', FILE, KEY)).toMatchObject({ created: 3, updated: 1, failed: 0 });
    expect(await tree()).toEqual({ a: null, b: 'a', c: 'b', old: 'c' });
    expect(await load('Kinds', FILE, KEY)).toMatchObject({ created: 0, unchanged: 4 });
    await tenant.ok('undo', { confirm: true });
    expect(await tree()).toEqual({ old: null });
  });

  test('goes by the title where it carries an id of another tenant', async () => {
    await makeKinds();
    const [stranger] = await tenant.insert('Kinds', { code: 'x', name: { en: 'Lifts' } });
    const name = { en: 'Pumps', uk: 'Насоси' };
    const rows = [
      { code: 'b', name: { en: 'Small' }, above: { id: stranger, name } },
      { code: 'a', name, above: null },
    ];
    await load('Kinds', JSON.stringify(rows), { key_fields: 'name' });
    expect(await tree()).toEqual({ x: null, a: null, b: 'a' });
  });

  test('is refused with that row, in a loop of new rows, and where a record has the name too', async () => {
    await makeKinds();
    await tenant.insert('Kinds', { code: 'x' });
    const file = 'code,rank,above.code\na,99,\nb,1,a\nc,1,d\nd,1,c\nx,1,\ne,1,x';
    const refused = (await load('Kinds', file, { dry_run: true })).proposed_changes.refusals;
    expect(refused.map(({ reason }) => reason)).toEqual(
      ['maximum', 'row 2, which is refused', 'loop', 'loop', 'row 6 of the file'].map((text) =>
        expect.stringContaining(text),
      ),
    );
  });
});

test('a file of one row is called so', async () => {
  expect(await refusals('Deals', 'title\na')).toContain('1 row of content');
});
