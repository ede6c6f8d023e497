import { describe, expect, it } from '@jest/globals';
import { refusal, useTenant } from './tenant-client.js';
import type { Json } from './tenant-client.js';

const tenant = useTenant();
const field = (name: string, type: string, rest: Json = {}) => ({
  name,
  type,
  options: {},
  ...rest,
});

async function fieldOf(entity: string, name: string): Promise<Json> {
  return (await tenant.ok(`schema/${entity}`)).fields.find((each: Json) => each.name === name);
}

describe('the schema', () => {
  it('lists entities and tabular parts, each of which can be described and read', async () => {
    const entities = await tenant.ok('schema');
    expect(entities.find(({ name }: Json) => name === 'DealsItems')).toMatchObject({
      type: 'tabular-part',
      initiator: 'client',
      parentEntity: { name: 'Deals' },
    });
    expect((await tenant.call('data/BaseEntity/select', { fields: { id: true } })).status).toBe(
      400,
    );
    for (const { id, name } of entities.filter((entity) => entity.name !== 'BaseEntity')) {
      expect(await tenant.ok(`schema/${name}`)).toMatchObject({ id, name });
      expect(await tenant.select(name, { limit: 1 })).toHaveLength(1);
    }
  });

  it('spells out every default of a field', async () => {
    expect(await fieldOf('Deals', 'channels')).toEqual({
      id: expect.any(Number),
      name: 'channels',
      type: 'multi-enum',
      subType: 'salesChannel',
      relationTarget: 'salesChannel',
      representativeField: { id: expect.any(Number), name: 'title' },
      title: { id: expect.any(Number), key: 'Deals.channels', en: 'Channels', uk: 'Канали' },
      initiator: 'client',
      notNull: false,
      unique: false,
      isArray: true,
      defaultValue: null,
      minLength: null,
      maxLength: null,
      minValue: null,
      maxValue: null,
      decimalPlaces: null,
      isOnlyPositive: false,
      options: {
        canGroup: true,
        canSort: true,
        canFilter: true,
        showInTable: true,
        editFromTable: true,
        readOnly: false,
        searchable: false,
      },
    });
  });
});

describe('the builder', () => {
  const visits = {
    name: 'Visits',
    title: { en: 'Visits' },
    options: { comments: true },
    fields: [field('place', 'text'), field('next', 'many-to-one', { relationTarget: 'Visits' })],
  };

  it('creates a working entity, and echoes it without its title', async () => {
    expect(await tenant.ok('builder/create-entity', visits)).toMatchObject({ title: null });
    expect(await tenant.ok('schema/Visits')).toMatchObject({ title: { en: 'Visits' } });
    const [{ id }] = await tenant.insert('Visits', { place: 'Lviv' });
    await tenant.insert('VisitsComments', { owner: { id }, user: 1, content: '<p>Hi</p>' });
    expect((await tenant.get('Visits', id, { comments: true })).comments).toHaveLength(1);
  });

  it.each([
    { name: 'Deals' },
    { name: 'a'.repeat(31) },
    { name: 'two words' },
    { fields: [field('id', 'integer')] },
    { fields: [field('day', 'date')] },
    { fields: [field('kind', 'enum', { subType: 'kinds' })] },
    { fields: [field('link', 'many-to-one', { relationTarget: 'Nothing' })] },
  ])('creates nothing from %j', async (change) => {
    const before = await tenant.ok('schema');
    expect((await tenant.call('builder/create-entity', { ...visits, ...change })).status).toBe(400);
    expect(await tenant.ok('schema')).toEqual(before);
  });

  it('adds fields from a bare array only, and fills existing rows', async () => {
    const fields = [field('fee', 'numeric', { defaultValue: 5 })];
    expect((await tenant.call('builder/Deals/add-fields', { fields })).status).toBe(400);
    await tenant.ok('builder/Deals/add-fields', fields);
    expect(await tenant.get('Deals', 1, { fee: true })).toEqual({ fee: 5 });
  });

  it('keeps the fields ahead of a refused one', async () => {
    const reply = await tenant.call('builder/Deals/add-fields', [
      field('fee', 'numeric'),
      field('code', 'text'),
    ]);
    expect(reply).toEqual(refusal(400, expect.stringContaining('already exists')));
    expect(await fieldOf('Deals', 'fee')).toMatchObject({ decimalPlaces: 2 });
  });

  it('refuses a required field that existing rows cannot fill', async () => {
    const reply = await tenant.call('builder/Deals/add-fields', [
      field('region', 'text', { notNull: true }),
    ]);
    expect(reply).toEqual(refusal(400, expect.stringContaining('null values')));
  });

  it('adds an enum value once, and answers 500 the second time', async () => {
    const { id } = await tenant.ok('schema/Deals');
    const value = { name: 'Deals.stage', value: 'paused', icon: null, title: null, entity: { id } };
    const body = { insert: [value], update: [], remove: [] };
    await tenant.ok('data-bulk/Enums', body);
    const stage = await tenant.find('Enums', 'value', 'paused');
    expect(await tenant.update('Deals', 1, { stage })).toMatchObject({ stage });
    expect(await tenant.call('data-bulk/Enums', body)).toEqual(
      refusal(500, expect.stringContaining('enums_entityid_value_name_uindex')),
    );
  });
});
