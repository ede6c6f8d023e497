import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { validNames } from '../../../../src/domain/operations/migration/valid-names.js';
import { useTenant } from '../../../support/harness.js';
import { holds } from '../../../support/seeded.js';

const tenant = useTenant();
const migrate = (args = {}) =>
  tenant.applied('migrate_entities_from_v1', { dry_run: false, ...args });
const fieldsOf = async (entity) =>
  Object.fromEntries(
    (await tenant.ok('export_schema', { entity_names: entity })).entities
      .find(({ name }) => name === entity)
      .fields.map((field) => [field.name, field]),
  );

test('the plan shows new names and what cannot be mapped, and writes nothing', async () => {
  const { renamed, unmapped } = (await migrate({ dry_run: true })).proposed_changes;
  expect(renamed).toMatchSnapshot();
  expect([unmapped, tenant.writes()]).toEqual([
    [
      expect.stringMatching(/place: the type "geopoint"/),
      'Zamovlennia.source: the relation type "polymorphic" has no sure match',
      'Zamovlennia.search_vector: "tsvector" is a column that 1.0 keeps for itself',
    ],
    [],
  ]);
});

test('each trap of 1.0 is stepped over, and a second run writes nothing in any mode', async () => {
  expect((await migrate()).left_alone).toEqual([]);
  const fields = await fieldsOf('Contracts');
  expect(fields).toMatchObject({
    number: { type: 'text', required: true, title: { en: 'Номер', uk: 'Номер' } },
    total: { type: 'numeric', title: { en: 'Total', uk: 'Сума' } },
    starts_on: { type: 'timestamp', subType: 'date' },
    manager: { type: 'many-to-one', target: 'Users' },
    tags: { type: 'many-to-many', target: 'Tags' },
    currency: { values: [{ value: 'UAH' }, { value: 'USD' }, { value: 'EUR' }] },
    status: { values: [{ value: 'Чернетка' }, { value: 'Active' }, { value: 'Expired' }] },
  });
  expect(Object.keys(fields).filter((name) => /entity_options|created_at/.test(name))).toEqual([]);
  expect(await tenant.ok('list_tabular_parts', { entity_name: 'Contracts' })).toMatchObject([
    { name: 'ContractPayments' },
  ]);
  tenant.requests.length = 0;
  for (const mode of ['create', 'gap-fill', 'reconcile']) await migrate({ mode });
  expect(tenant.writes()).toEqual([]);
});

test('type and sub_type decide together, limits are kept, and what is lost is named', async () => {
  const { lost } = await migrate();
  const fields = await fieldsOf('Zamovlennia');
  expect(Object.fromEntries(Object.values(fields).map(({ name, type }) => [name, type]))).toEqual({
    nazva: 'multi-language',
    first_name: 'text',
    tsinaDostavky: 'integer',
    weight: 'numeric',
    discount: 'numeric',
    notes: 'text',
    contact_email: 'text',
    badge: 'icon',
    slogan: 'multi-language',
    call_at: 'timestamp',
    scan: 'file',
    photos: 'multi-file',
    sales_channels: 'multi-enum',
    contract: 'many-to-one',
  });
  expect(fields).toMatchObject({
    first_name: { maxLength: 80 },
    weight: { decimalPlaces: 3 },
    sales_channels: { values: [{ value: 'Web' }, { value: 'Shop' }] },
    contract: { target: 'Contracts' },
  });
  expect(fields.notes.maxLength).toBeUndefined();
  expect(lost).toEqual([
    'Zamovlennia.Ціна доставки: money in minor units becomes plain integer',
    'Zamovlennia.discount: 1.0 states no precision, and 2.0 keeps 2 decimal places',
    'Zamovlennia.notes: formatted text becomes plain text',
    'Zamovlennia.contact_email: an e-mail address becomes plain text',
    'Zamovlennia.call_at: a time of day becomes plain datetime',
  ]);
});

test('what 2.0.0 made keeps its names, gets its limits, and is never retyped', async () => {
  await tenant.ok('create_entity', {
    name: 'Zamovlennia',
    title: 'Zakaz',
    title_field_name: 'nazva',
    fields_json: [
      { name: 'nazva', type: 'text', title: 'Назва' },
      { name: 'first_name', type: 'text', title: "Ім'я" },
    ],
  });
  const answer = await migrate({ mode: 'reconcile', entity_names: 'Zakaz', skip_relations: true });
  expect(answer.left_alone).toEqual([
    'change field Zamovlennia.nazva type: "text" → "multi-language" — risky: stored values may not fit',
  ]);
  expect((await fieldsOf('Zamovlennia')).first_name.maxLength).toBe(80);
});

test('reconcile lifts a required that 1.0 does not have', async () => {
  const args = { entity_names: 'Contracts', skip_relations: true };
  await migrate(args);
  const field = { entity_name: 'Contracts', field_name: 'seats' };
  await tenant.ok('update_field', { ...field, required: true, confirm: true });
  expect(await migrate({ ...args, mode: 'reconcile' })).toMatchObject({
    applied: ['change field Contracts.seats required: true → false'],
    left_alone: [],
  });
});

test('skip_relations makes no relation, and names each', async () => {
  const answer = await migrate({ entity_names: 'Contracts', skip_relations: true });
  expect(answer.left_alone).toEqual([]);
  expect(answer.unmapped).toEqual(
    ['partner', 'manager', 'tags'].map((name) => `Contracts.${name}: skip_relations leaves it out`),
  );
  expect(Object.values(await fieldsOf('Contracts')).filter(({ target }) => target)).toEqual([]);
});

test('include_builtin adds to Users what the tenant added to SmartUser', async () => {
  const args = { entity_names: 'SmartUser', mode: 'gap-fill' };
  await expect(migrate(args)).rejects.toThrow('unknown_entity');
  expect((await migrate({ ...args, include_builtin: true })).applied).toEqual([
    'add field Users.badge_number (text)',
  ]);
  expect(Object.keys(await fieldsOf('Users'))).toContain('badge_number');
});

test('each mode does more than the one before', async () => {
  await tenant.ok('create_entity', { name: 'Partners', title: 'Old', title_field_name: 'name' });
  const applied = async (mode) => (await migrate({ mode, entity_names: 'partners' })).applied;
  expect(await applied('create')).toEqual([]);
  expect(await applied('gap-fill')).toEqual(['add field Partners.regions (multi-enum)']);
  expect((await applied('reconcile')).join()).toMatch(
    /entity Partners title.*name title.*name required/,
  );
});

test('a relation to an entity that was not asked for is reported', async () => {
  expect((await migrate({ entity_names: 'Договори' })).left_alone).toEqual([
    expect.stringContaining('no entity Partners'),
  ]);
});

test('a missing or wrong 1.0 key names its setting, and the 2.0 token never goes there', async () => {
  for (const SUPPA_V1_API_KEY of [undefined, 'wrong']) {
    expect(
      (await (await tenant.connect({ SUPPA_V1_API_KEY })).fails('read_v1_entities')).next,
    ).toContain('SUPPA_V1_API_KEY');
  }
  expect(tenant.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer wrong']);
});

test('any names become valid and distinct, whatever their order', () => {
  const name = fc.oneof(
    fc.constantFrom('Акт', 'акт', 'Akt', 'Tasks', '1', '', "Об'єкт", 'x'.repeat(40)),
    fc.string({ unit: 'grapheme', maxLength: 40 }),
  );
  const rules = { longest: 30, capitalised: true, reserved: ['Tasks'] };
  return holds(
    fc.asyncProperty(fc.array(name, { maxLength: 8 }), async (originals) => {
      const entries = originals.map((original, at) => [`id${at}`, original]);
      const names = await validNames(new Map(entries), rules);
      for (const valid of names.values()) expect(valid).toMatch(/^[A-Za-z]\w{0,29}$/);
      expect(
        new Set(['tasks', ...[...names.values()].map((valid) => valid.toLowerCase())]).size,
      ).toBe(originals.length + 1);
      expect(await validNames(new Map(entries.toReversed()), rules)).toEqual(names);
    }),
  );
});
