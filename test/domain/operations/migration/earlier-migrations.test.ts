import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { kinshipFinder } from '../../../../src/domain/operations/migration/vendor-names.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant();
const folder = useFolders();
const MIGRATE = 'migrate_entities_from_v1';
const REAL = { mode: 'gap-fill', dry_run: false };

const make = (...entities) =>
  tenant.ok('apply_schema', { content: JSON.stringify({ version: 1, entities }), dry_run: false });
const field = (name, type, en, more = {}) => ({ name, type, title: { en }, ...more });
const schema = async () =>
  Object.fromEntries(
    (await tenant.ok('export_schema')).entities.map(({ name, fields = [] }) => [
      name,
      Object.fromEntries(fields.map((one) => [one.name, one])),
    ]),
  );

/** Named and titled as the vendor's tool does it from the sandbox's Zakaz. */
const ORDER = {
  name: 'Order',
  title: { en: 'Замовлення' },
  titleField: 'name',
  fields: [
    field('name', 'multi-language', 'Назва'),
    field('firstName', 'text', "Ім'я", { maxLength: 80 }),
    field('priceDostavky', 'integer', 'Доставка'),
    field('weight', 'numeric', 'Вага', { decimalPlaces: 3 }),
    field('discount', 'numeric', 'Знижка'),
    field('notes', 'text', 'Нотатки'),
    field('contactEmail', 'text', 'Пошта'),
    field('callAt', 'timestamp', 'Час дзвінка'),
    field('salesChannels', 'multi-enum', 'Канали', {
      subType: 'Order_salesChannels',
      values: 'Web',
    }),
  ],
};
const CONTRACTS = { name: 'Dohovory', title: { en: 'Contracts' } };

async function withPlanFile() {
  const root = folder();
  const path = join(root, 'plan.json');
  const agent = await tenant.connect({ SUPPA_FILE_ROOTS: root });
  function edit(change) {
    const plan = JSON.parse(readFileSync(path, 'utf8'));
    change(plan);
    writeFileSync(path, JSON.stringify(plan));
  }
  return { agent, path, edit };
}

test.each([
  ['first_name', 'firstName', 'respelled'],
  ['NPSFeedback', 'NpsFeedback', 'respelled'],
  ['Цех обліку', 'TsekhObliku', 'respelled'],
  ["Об'єкт", 'ObIekt', 'respelled'],
  ['Подъём', 'Podem', 'respelled'],
  ['data_dostavky', 'dateDostavky', 'translated'],
  ['data_dostavky', 'dateOplaty', undefined],
  ['Клиент', 'Partner', undefined],
])('%s in 1.0 and %s in 2.0 are %s', (v1Name, name, kinship) => {
  expect(kinshipFinder()({ name: 'other', v1Name }, name)).toBe(kinship);
});

test("the vendor's entities, fields and enum groups are filled, and none is made twice", async () => {
  await make(ORDER, CONTRACTS);
  const answer = await tenant.ok(MIGRATE, { ...REAL, entity_names: 'Zakaz' });
  expect(answer).toMatchObject({ left_alone: [], questions: [] });
  expect(answer.recognised).toEqual([
    'Замовлення → Order',
    'Order.nazva → name',
    'Order.first_name → firstName',
    'Order.Ціна доставки → priceDostavky',
    'Order.contact_email → contactEmail',
    'Order.call_at → callAt',
    'Order.sales_channels → salesChannels',
  ]);
  expect(answer.lost).toContain('Order.notes: formatted text becomes plain text');
  const { Order, Zamovlennia } = await schema();
  expect(Zamovlennia).toBeUndefined();
  expect(Object.keys(Order).sort()).toEqual(
    [
      ...ORDER.fields.map(({ name }) => name),
      'badge',
      'slogan',
      'scan',
      'photos',
      'contract',
    ].sort(),
  );
  expect(Order).toMatchObject({
    contract: { target: 'Dohovory' },
    salesChannels: {
      subType: 'Order_salesChannels',
      values: [{ value: 'Web' }, { value: 'Shop' }],
    },
  });
});

test('a tabular part that the vendor made as an entity stays one, and the answer says so', async () => {
  await make(CONTRACTS, { name: 'HrafikPlatezhiv', title: { en: 'ContractPayments' } });
  const answer = await tenant.ok(MIGRATE, { ...REAL, entity_names: 'Contracts' });
  expect(answer.lost).toEqual([
    'HrafikPlatezhiv: it is a tabular part in 1.0, and stays an entity of its own',
  ]);
  expect(Object.keys((await schema()).HrafikPlatezhiv)).toEqual(['due_on', 'amount']);
});

test('a likely match is asked about, stops a real run, and is settled in the plan file', async () => {
  await make({ name: 'Allies', title: 'Partners', fields: [field('label', 'text', 'Name')] });
  tenant.requests.length = 0;
  const { agent, path, edit } = await withPlanFile();
  const asked = await agent.ok(MIGRATE, { entity_names: 'Partners', output_file: path });
  expect(asked.proposed_changes).toMatchObject({
    apply: [],
    questions: ['Is Partners already there as Allies?'],
  });
  for (const args of [{}, { plan_file: path }])
    expect((await agent.fails(MIGRATE, { ...REAL, ...args })).code).toBe('ambiguous');
  expect(tenant.writes()).toEqual([]);

  edit(({ entities: [partners] }) => (partners.sameAs = 'Allies'));
  const again = await agent.ok(MIGRATE, { plan_file: path, output_file: path });
  expect(again.proposed_changes.questions).toEqual(['Is Allies.name already there as label?']);
  edit(({ entities: [{ fields }] }) => (fields[0].sameAs = 'label'));
  expect((await agent.ok(MIGRATE, { ...REAL, plan_file: path })).applied).toEqual([
    'add field Allies.regions (multi-enum)',
  ]);
  expect((await schema()).Partners).toBeUndefined();
});

test('an edited plan runs as it is written, with no 1.0 tenant', async () => {
  await make({ name: 'Allies', title: 'Partners' });
  const { agent, path, edit } = await withPlanFile();
  await agent.ok(MIGRATE, { entity_names: 'Partners', output_file: path });
  edit(({ entities: [partners] }) => {
    Object.assign(partners, { name: 'Dealers', sameAs: false });
    partners.fields[1].values = ['10:00', 'a, b'];
  });
  const offline = await tenant.connect({
    SUPPA_FILE_ROOTS: join(path, '..'),
    SUPPA_V1_BASE_URL: undefined,
  });
  await offline.ok(MIGRATE, { plan_file: path, dry_run: false });
  const { Dealers, Allies } = await schema();
  expect([Allies, Dealers.regions.values.map(({ value }) => value)]).toEqual([
    {},
    ['10:00', 'a, b'],
  ]);
});

test('a saved plan does what the migration itself does', async () => {
  const { agent, path } = await withPlanFile();
  const direct = await agent.ok(MIGRATE, { output_file: path });
  const saved = await agent.ok(MIGRATE, { plan_file: path });
  expect({
    ...saved.proposed_changes,
    plan_written_to: expect.stringMatching(/plan\.json$/),
  }).toEqual(direct.proposed_changes);
});

test.each([
  ['a later version', (plan) => (plan.version = 2), /version must be 1/],
  ['another kind of file', (plan) => delete plan.kind, /kind must be "suppa-migration-plan"/],
  [
    'a wrong type',
    (plan) => (plan.entities[0].fields[0].type = 'txt'),
    /fields\[0\].type is no field type/,
  ],
  ['a misspelt key', (plan) => (plan.entities[0].same_as = 'Deals'), /same_as/],
  [
    'a twin that is not there',
    (plan) => (plan.entities[0].sameAs = 'Ships'),
    /"Ships".*no such name/,
  ],
  ['a repeated name', (plan) => (plan.entities[0].fields[1].name = 'name'), /repeats name/],
])('a plan with %s is refused', async (_, change, cause) => {
  const { agent, path, edit } = await withPlanFile();
  await agent.ok(MIGRATE, { entity_names: 'Partners', output_file: path });
  edit(change);
  expect(await agent.fails(MIGRATE, { ...REAL, plan_file: path })).toMatchObject({
    code: 'invalid_argument',
    message: expect.stringMatching(cause),
  });
  expect(tenant.writes()).toEqual([]);
});

test('a file that is no plan is neither run nor replaced unasked', async () => {
  const { agent, path } = await withPlanFile();
  writeFileSync(path, 'my notes');
  expect((await agent.fails(MIGRATE, { plan_file: path })).message).toContain('is not JSON');
  await agent.fails(MIGRATE, { output_file: path });
  expect(readFileSync(path, 'utf8')).toBe('my notes');
  await agent.ok(MIGRATE, { output_file: path, overwrite: true });
  expect(JSON.parse(readFileSync(path, 'utf8')).version).toBe(1);
});
