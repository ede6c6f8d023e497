import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { useTenant } from '../support/harness.js';
import { useFolders } from '../support/programs.js';
import { signInTo } from '../support/second-tenant.js';

const [staging, production] = [useTenant({ rows: 1 }), useTenant({ rows: 1 })];
const newFolder = useFolders();

const ENTITIES = 'Rentals,Machines,Clients,Kinds';
const RENTAL = `
version: 2
entities:
  - name: Kinds
    titleField: name
    fields:
      - { name: name, type: multi-language }
      - { name: above, type: relation, target: Kinds }
  - name: Clients
    titleField: name
    fields:
      - { name: name, type: text }
      - { name: phone, type: text }
  - name: Machines
    titleField: name
    options: [customFields]
    fields:
      - { name: name, type: text }
      - { name: code, type: text }
      - { name: kind, type: relation, target: Kinds, required: true }
    customFields:
      - { name: depth, type: integer, contexts: [{ field: code, value: P }] }
  - name: Rentals
    titleField: number
    fields:
      - { name: number, type: text }
      - { name: start, type: date }
      - { name: end, type: date }
      - { name: client, type: relation, target: Clients }
      - { name: state, type: enum, values: [booked, out], default: booked }
  - name: RentalsLines
    parent: Rentals
    fields:
      - { name: machine, type: relation, target: Machines }
      - { name: days, type: integer }
menus:
  - { name: Rental, items: [{ name: Rentals, href: /entity/Rentals }] }
automations:
  - name: Check a rental
    graph:
      nodes:
        - { id: start, type: triggerEntity, parameters: { entityName: Rentals, event: insert } }
        - { id: task, type: entityCreate, parameters: { entityName: Tasks, values: { title: Check } } }
      edges:
        - { source: start, output: main, target: task }
`;

const create = (entity_name, fields_json) =>
  staging.ok('create_record', { entity_name, fields_json });
const apply = (tenant, args) => tenant.applied('apply_schema', { ...args, dry_run: false });

const addStage = (tenant) =>
  tenant.ok('add_enum_values', { entity_name: 'Deals', field_name: 'stage', values: 'paused' });

async function build() {
  expect((await apply(staging, { content: RENTAL })).left_alone).toEqual([]);
  const schema_json = await staging.ok('generate_form_schema', { entity_name: 'Rentals' });
  await staging.ok('create_form', {
    name: 'Rental',
    alias: 'rental',
    entity_name: 'Rentals',
    schema_json,
  });
  await create('Kinds', { name: { en: 'All' } });
  await create('Kinds', { name: { en: 'Pumps', uk: 'Насоси' }, above: 'All' });
  await create('Clients', { name: 'Ромашка', phone: '050' });
  await create('Machines', { name: 'Pump', code: 'P', kind: 'Pumps', customFields: { depth: 9 } });
  return create('Rentals', {
    number: 'R1',
    start: '2027-01-10',
    client: 'Ромашка',
    RentalsLines: [{ machine: 'Pump', days: 3 }],
  });
}

/** Uses up ids of entities, enum values and records, so that none means what it does on staging. */
async function shiftIds() {
  await apply(production, {
    content: `{version: 2, entities: [{name: Kinds, titleField: name, fields: [{name: name, type: multi-language}]}]}`,
  });
  await addStage(production);
  const [old] = await production.insert('Kinds', { name: { en: 'Old' } });
  await production.ok('delete_record', { entity_name: 'Kinds', record_id: old, confirm: true });
}

/** The application's rows, with titles in place of ids. */
async function contents(tenant, phone) {
  const name = { name: true };
  const tables = {
    Kinds: { ...name, above: name },
    Clients: { ...name, [phone]: true },
    Machines: { ...name, code: true, kind: name, customFields: { depth: true } },
    Rentals: { number: true, start: true, client: name, state: { value: true } },
    RentalsLines: { owner: { number: true }, machine: name, days: true },
  };
  const bare = (key, value) => (/^(id$|key$|\$)/.test(key) ? undefined : value);
  const rows = await Promise.all(Object.entries(tables).map((table) => tenant.rows(...table)));
  return rows.flatMap((table) => table.map((row) => JSON.stringify(row, bare)).sort());
}

async function expectNoDifference(phone, rows) {
  const { changes } = await production.ok('diff_schemas', { source: staging.sandbox.url });
  expect(changes).toEqual([]);
  expect(await contents(staging, phone)).toHaveLength(rows);
  expect(await contents(production, phone)).toEqual(await contents(staging, phone));
}

async function copy() {
  const args = { source: staging.sandbox.url, entity_names: ENTITIES, dry_run: false };
  expect((await production.ok('copy_records', args)).left_behind).toEqual([]);
}

test('an application is promoted with its data, changed, and promoted again', async () => {
  await signInTo(staging.sandbox);
  const source = join(newFolder(), 'rental.yaml');
  await shiftIds();
  const rental = await build();
  await addStage(staging);

  await staging.ok('export_schema', { output_path: source });
  await apply(production, { source });
  await copy();
  await expectNoDifference('phone', 6);

  const content = RENTAL.replace('name: phone,', 'name: mobile, renamedFrom: phone,')
    .replace('[booked, out]', '[booked, out, back]')
    .replace('title: Check', 'title: Inspect');
  await apply(staging, { content });
  await create('Machines', { name: 'Lift', kind: 'All' });
  await staging.ok('update_record', {
    entity_name: 'Rentals',
    record_id: rental.id,
    fields_json: { state: 'back' },
    confirm: true,
  });

  await apply(production, { content });
  await copy();
  await expectNoDifference('mobile', 7);
  expect(await production.ok('list_automations', { search: 'Check a rental' })).toMatchObject([
    { active: false },
  ]);
});
