import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { compactField, LEGEND } from '../../../src/adapters/driven/suppa-http/compact-schema.js';
import { useTenant } from '../../support/harness.js';
import { holds } from '../../support/seeded.js';

const tenant = useTenant();
const ON = ['canGroup', 'canSort', 'canFilter', 'showInTable', 'editFromTable'];

test("every entity's compact schema is at most 0.33 of its raw one", async () => {
  const entities = await tenant.ok('list_entities');
  expect(entities.length).toBeGreaterThan(15);
  for (const { name } of entities) {
    const { text, value } = await tenant.call('describe_entity', { entity_name: name });
    const raw = await tenant.raw(`schema/${name}`);
    expect(Object.keys(value)[0]).toBe('_legend');
    expect(value.fields.map((field) => field.name)).toEqual([
      ...raw.fields.map((field) => field.name),
      ...(raw.options.customFields ? ['customFields'] : []),
    ]);
    expect([name, text.length / JSON.stringify(raw).length <= 0.33]).toEqual([name, true]);
  }
});

test('with the legend, every constraint and option of a field can be recovered', () => {
  const bound = fc.option(fc.integer({ min: -1, max: 2 }));
  const constraints = fc.record({
    notNull: fc.boolean(),
    unique: fc.boolean(),
    defaultValue: fc.constantFrom(null, false, 0, '', 'x'),
    minValue: bound,
    maxValue: bound,
    decimalPlaces: bound,
    addedLater: fc.option(fc.constant('x')),
  });
  const options = fc.record(
    Object.fromEntries([...ON, 'readOnly', 'searchable'].map((key) => [key, fc.boolean()])),
  );
  holds(
    fc.property(constraints, options, (own, flags) => {
      const raw = { name: 'f', type: 'numeric', ...own, options: flags };
      const compact = compactField({ ...raw, title: {}, raw });
      const omitted = (key) =>
        ON.includes(key) ||
        (typeof { ...own, ...flags }[key] === 'boolean' && key !== 'defaultValue' ? false : null);
      for (const [key, value] of Object.entries({ ...own, ...flags })) {
        expect([key, (key in flags ? compact.options : compact)?.[key] ?? omitted(key)]).toEqual([
          key,
          value,
        ]);
      }
    }),
  );
  for (const option of ON) expect(LEGEND).toContain(option);
});

test('full=true gives the raw schema and the raw list', async () => {
  expect(await tenant.ok('describe_entity', { entity_name: 'Deals', full: true })).toEqual(
    await tenant.raw('schema/Deals'),
  );
  expect(await tenant.ok('list_entities', { full: true })).toEqual(await tenant.raw('schema'));
});
