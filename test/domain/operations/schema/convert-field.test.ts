import { expect, test } from '@jest/globals';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';
import { setValues } from '../../../support/tenant-dump.js';

const tenant = useTenant({ rows: 30 });
const proxy = useFaultProxy(tenant);
const undo = () => tenant.applied('undo', { confirm: true });

const CITY = { entity_name: 'Companies', field_name: 'city' };
const cities = async (shape = true) =>
  (await tenant.rows('Companies', { city: shape }))
    .sort((a, b) => a.id - b.id)
    .map(({ city }) => city);
async function typed(...texts) {
  for (const id of [1, 2, 3, 4, 5, 6])
    await setValues(tenant, 'Companies', id, { city: texts[id - 1] ?? null });
}
const convert = (args, agent = tenant) =>
  agent.applied('convert_field', { ...CITY, confirm: true, ...args });

test('writes nothing until mapping_json settles each value, and undo swaps back', async () => {
  await typed('1 250,50', '0,125', 'n/a', 'n/a');
  const preview = await tenant.ok('convert_field', { ...CITY, field_type: 'numeric' });
  expect(preview.proposed_changes.unconverted).toMatchObject([{ value: 'n/a', records: 2 }]);
  expect(
    (await tenant.fails('convert_field', { ...CITY, field_type: 'numeric', confirm: true }))
      .message,
  ).toContain('"n/a"');
  expect(tenant.writes()).toEqual([]);
  expect(await convert({ field_type: 'numeric', mapping_json: { 'n/a': null } })).toMatchObject({
    old_field: 'cityOld',
    filled: 2,
  });
  expect((await cities()).slice(0, 3).map((city) => city && Number(city))).toEqual([
    1250.5,
    0.125,
    null,
  ]);
  await undo();
  expect((await cities()).slice(0, 3)).toEqual(['1 250,50', '0,125', 'n/a']);
});

test.each([
  [{ field_type: 'enum' }, ['Київ', 'Київ', ' київ', 'Львів'], ['Київ', 'Київ', 'Київ', 'Львів']],
  [{ field_type: 'date' }, ['31.01.2027', '1 лютого 2027'], ['2027-01-31', '2027-02-01']],
  [{ field_type: 'relation', relation_entity: 'Users' }, ['anna miller'], ['Anna Miller']],
])('%j and back to text', async (type, texts, back) => {
  await typed(...texts);
  await convert(type);
  expect(await convert({ field_type: 'text' })).toMatchObject({ old_field: 'cityOld2' });
  expect((await cities()).filter(Boolean)).toEqual(back);
});

test('a run that stopped between the two renames is run again, and the rules move to the new field', async () => {
  await tenant.applied('update_field', { ...CITY, required: true, confirm: true });
  let renames = 0;
  proxy.on(/field/i, (exchange) =>
    JSON.stringify(exchange.body ?? '').includes('"city"') &&
    tenant.writes().length > 9 &&
    (renames += 1) === 1
      ? answers(400, { message: 'No' })(exchange)
      : exchange.forward(),
  );
  const agent = await proxy.connect();
  await agent.fails('convert_field', { ...CITY, field_type: 'enum', confirm: true });
  proxy.clear();
  expect(await convert({ field_type: 'enum' }, agent)).toMatchObject({
    filled: 0,
    old_field: 'cityOld',
  });
  const { fields } = await tenant.ok('describe_entity', { entity_name: 'Companies' });
  expect(
    fields
      .filter(({ name }) => /^city/.test(name))
      .map(({ name, type, notNull }) => [name, type, notNull]),
  ).toEqual([
    ['cityOld', 'text', undefined],
    ['city', 'enum', true],
  ]);
});

test("never writes over a field of somebody's own that has one of its names", async () => {
  await typed('01.02.2027');
  for (const [field_name, field_type] of [
    ['cityAsDate', 'date'],
    ['cityOld', 'text'],
  ])
    await tenant.ok('add_field', { ...CITY, field_name, field_type });
  await setValues(tenant, 'Companies', 1, { cityAsDate: '2001-01-01', cityOld: 'Ours' });
  await convert({ field_type: 'date' });
  expect(
    await tenant.row('Companies', 1, { city: true, cityAsDate: true, cityOld: true }),
  ).toMatchObject({ city: '2027-02-01', cityAsDate: '2001-01-01', cityOld: 'Ours' });
  expect((await tenant.ok('undo')).warnings.join()).toContain('entered since stays in cityAsDate2');
});

test('an enum that comes back from text has its own values again', async () => {
  const STAGE = { entity_name: 'Deals', field_name: 'stage' };
  const stages = () => tenant.rows('Deals', { stage: { id: true } });
  const before = await stages();
  await convert({ ...STAGE, field_type: 'text' });
  await convert({ ...STAGE, field_type: 'enum' });
  expect(await stages()).toEqual(before);
});

test('names the forms and automations that use the field', async () => {
  const { warnings } = await tenant.ok('convert_field', {
    entity_name: 'Deals',
    field_name: 'amount',
    field_type: 'text',
  });
  expect(warnings.join()).toMatch(/Deal card.*Review big deals/);
});
