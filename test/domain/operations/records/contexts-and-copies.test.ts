import { beforeEach, describe, expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';
import { signInTo } from '../../../support/second-tenant.js';

const [source, tenant] = [useTenant({ rows: 1 }), useTenant({ rows: 1 })];

const SCHEMA = `{version: 1, entities: [
  {name: Machines, titleField: name, options: [customFields], fields: [
    {name: name, type: text}, {name: code, type: text}, {name: v1Id, type: text},
    {name: serial, type: text, unique: true}],
   customFields: [{name: depth, type: integer, contexts: [{field: code, value: P}]},
     {name: height, type: integer, contexts: [{field: code, value: L}]}]},
  {name: MachinesRates, parent: Machines, fields: [
    {name: days, type: integer}, {name: v1Id, type: text}]}]}`;
const PUMP = { name: 'Pump', code: 'P', customFields: { depth: 5 } };

const build = (one) => one.ok('apply_schema', { content: SCHEMA, dry_run: false });
const change = (id, fields_json, entity_name = 'Machines') => ({
  entity_name,
  record_id: id,
  fields_json,
  confirm: true,
});
const undo = () => tenant.ok('undo', { confirm: true });

let pump;
const stored = () =>
  tenant.row('Machines', pump, { code: true, customFields: { depth: true, height: true } });
beforeEach(async () => {
  await build(tenant);
  [pump] = await tenant.insert('Machines', { ...PUMP, v1Id: 'a' });
});

describe('a record that leaves the context of a custom field', () => {
  test('undo takes a company back out of Kyiv', async () => {
    const read = () => tenant.row('Companies', 2, { city: true, customFields: { district: true } });
    const { city } = await read();
    const values = { city: 'Київ', customFields: { district: 'Podil' } };
    await tenant.ok('update_record', change(2, values, 'Companies'));
    await undo();
    expect(await read()).toMatchObject({ city, customFields: { district: null } });
  });

  test('an update moves it to another context, and undo moves it back', async () => {
    const lift = { code: 'L', customFields: { depth: null, height: 9 } };
    await tenant.ok('update_record', change(pump, lift));
    expect(await stored()).toMatchObject(lift);
    await undo();
    expect(await stored()).toMatchObject({ code: 'P', customFields: { depth: 5, height: null } });
  });

  test('copy_records carries it out, and can be undone', async () => {
    await signInTo(source.sandbox);
    await build(source);
    await source.insert('Machines', { name: 'Pump', code: 'X', serial: '1' });
    await tenant.ok('update_record', change(pump, { serial: '1' }));
    const args = { source: source.sandbox.url, entity_names: 'Machines', dry_run: false };
    await tenant.ok('copy_records', args);
    expect(await stored()).toMatchObject({ code: 'X', customFields: { depth: null } });
    await undo();
    expect(await stored()).toMatchObject({ code: 'P', customFields: { depth: 5 } });
  });

  test('it keeps its custom value when the rest of the update is refused', async () => {
    const values = { code: 'X', customFields: { depth: null, height: 9 } };
    expect((await tenant.fails('update_record', change(pump, values))).message).toMatch(/height/);
    expect(await stored()).toMatchObject({ code: 'P', customFields: { depth: 5 } });
  });
});

describe('copy_record', () => {
  const copy = (args) => ({ entity_name: 'Machines', record_id: pump, ...args });
  const v1Ids = async (entity) => (await tenant.rows(entity, { v1Id: true })).map((r) => r.v1Id);

  test('gives neither the copy nor its tabular rows an id of 1.0', async () => {
    await tenant.insert('MachinesRates', { owner: { id: pump }, days: 1, v1Id: 'b' });
    await tenant.ok('copy_record', copy({ copy_relations: true }));
    await tenant.ok('copy_record', copy({ fields_json: { name: 'Other' } }));
    expect(await v1Ids('Machines')).toEqual(['a', null, null]);
    expect(await v1Ids('MachinesRates')).toEqual(['b', null]);
  });

  test.each(['MachinesRates', 'Rates'])('refuses rows under %s before it copies', async (key) => {
    const error = await tenant.fails(
      'copy_record',
      copy({ fields_json: { [key]: [{ days: 2 }] } }),
    );
    expect(error.message).toBe(
      `${key} is a tabular part, and copy_record takes no rows in fields_json.`,
    );
    expect(await v1Ids('Machines')).toEqual(['a']);
  });
});
