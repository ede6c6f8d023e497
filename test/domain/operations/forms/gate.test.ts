import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { FIELD_TYPES } from '../../../../src/domain/core/write/fields/field-types.js';
import { FINDING_CODES, isWarning } from '../../../../src/domain/operations/forms/finding-codes.js';
import { judgeLayout } from '../../../../src/domain/operations/forms/layout-checks.js';
import { useTenant } from '../../../support/harness.js';
import { holds, json } from '../../../support/seeded.js';

const tenant = useTenant();
const at = (x, y) => ({ position: { lg: { x, y } } });
const input = (name, y, more = {}) => ({
  id: name,
  name,
  type: 'text',
  label: { en: name },
  ...at(1, y),
  ...more,
});
const one = (more) => [input('a', 1, more)];
const grouped = (child, more = {}) => [
  input('a', 1),
  input('g', 2, { type: 'group', schema: [child], ...more }),
];
const shows = (field, action = 'show') => ({
  conditions: [{ field, comparator: '=', value: 1, action }],
});
const watching = (condition, own = {}) => [input('a', 1, own), input('b', 2, condition)];

const deal = (...more) => [input('title', 1), ...more];
const stage = (enum_id) =>
  input('stage', 2, { type: 'select', items: { targetEntityName: 'Enums', enum_id } });

/** For each code: where it is found, a layout that has it, the nearest one that does not, and their entity. */
const EXAMPLES = {
  'bad-shape': ['$[0]', ['a'], { schema: one() }],
  'missing-id': ['$[0].id', one({ id: '' }), one({ id: 7 })],
  'repeated-id': ['$[1].schema[0].id', grouped(input('b', 1, { id: 'a' })), grouped(input('b', 1))],
  'missing-name': [
    '$.elements[0].name',
    { elements: one({ name: undefined }) },
    { elements: one() },
  ],
  'repeated-name': [
    '$[1].schema[0].name',
    grouped(input('a', 1, { id: 'b' })),
    grouped(input('b', 1)),
  ],
  'missing-type': ['$[0].type', one({ type: null }), one({ type: 'toogle' })],
  'missing-children': ['$[0].schema', one({ type: 'tabs' }), one({ type: 'tabs', schema: [] })],
  'stray-children': [
    '$[0].schema',
    one({ schema: [input('b', 1)] }),
    one({ type: 'group', schema: [input('b', 1)] }),
  ],
  'bad-position': ['$[0].position', one(at(0, 1)), one(at(1, 1))],
  'out-of-grid': [
    '$[1].schema[0].position',
    grouped(input('b', 1, at(3, 1)), { columnsNumber: 2 }),
    grouped(input('b', 1, at(2, 1)), { columnsNumber: 2 }),
  ],
  overlap: [
    '$[1].position',
    [input('a', 1, { rows: { lg: { container: 2 } } }), input('b', 2)],
    [input('a', 1), input('b', 2)],
  ],
  'bad-rule': [
    '$[0].rules[1]',
    one({ rules: ['required', 'regex:/(/'] }),
    one({ rules: 'min:-1.5|regex:/a|b/i' }),
  ],
  'bad-condition': [
    '$[1].conditions[0]',
    watching(shows('a', 'blink')),
    watching(shows('a', 'disable')),
  ],
  'lost-condition': ['$[1].conditions[0].field', watching(shows('c')), watching(shows('a'))],
  'circular-condition': [
    '$[0].conditions',
    watching(shows('a'), shows('b')),
    watching({}, shows('b')),
  ],
  'missing-source': [
    '$[0].items',
    one({ type: 'select', items: { targetEntityName: 'Enums' } }),
    one({ type: 'select', items: ['x'] }),
  ],
  'missing-label': ['$[0].label', one({ label: { en: ' ' } }), one({ label: { uk: 'Назва' } })],
  'missing-field': ['$[1].name', deal(input('amont', 2)), deal(input('amount', 2)), 'Deals'],
  'wrong-source': ['$[1].items', deal(stage('salesChannel')), deal(stage('Deals.stage')), 'Deals'],
  'unfit-type': [
    '$[1].type',
    deal(input('amount', 2, { type: 'date' })),
    deal(input('expectedClose', 2, { type: 'date' })),
    'Deals',
  ],
  'required-left-out': ['$', [input('amount', 1)], deal(), 'Deals'],
  'unknown-type': ['$[0].type', one({ type: 'toggle' }), one({ type: 'calendar' })],
  'unknown-prop': ['$[0].colour', one({ colour: 'red' }), one({ placeholder: 'red' })],
  'unknown-value': ['$[0].inputType', one({ inputType: 'money' }), one({ inputType: 'number' })],
};

test.each(Object.keys(FINDING_CODES))('%s has a failing and a passing example', async (code) => {
  const [path, failing, passing, entity_name] = EXAMPLES[code];
  const { passed, errors, warnings } = await tenant.ok('validate_form_schema', {
    schema_json: failing,
    entity_name,
  });
  expect([passed, [...errors, ...warnings][0]]).toEqual([
    isWarning(code),
    { code, path, message: expect.any(String), fix: FINDING_CODES[code][1] },
  ]);
  expect(await tenant.ok('validate_form_schema', { schema_json: passing, entity_name })).toEqual({
    passed: true,
    errors: [],
    warnings: [],
  });
  expect(tenant.requests.length > 0).toBe(entity_name !== undefined);
});

test('any JSON gets a verdict', () =>
  holds(fc.property(json, (layout) => typeof judgeLayout(layout).passed === 'boolean')));

test('every template passes, and the knowledge base needs no tenant', async () => {
  const { templates, topics } = await tenant.ok('form_kb');
  for (const template of templates)
    expect(judgeLayout((await tenant.ok('form_kb', { template })).template)).toEqual({
      passed: true,
      errors: [],
      warnings: [],
    });
  expect(topics).toEqual(['charts', 'conditions', 'layout', 'rules', 'selects']);
  expect((await tenant.ok('form_kb', { topic: 'rules' })).topic).toContain('minLength');
  expect(tenant.requests).toEqual([]);
});

test('a form generated from every field of any entity passes, in any grid', async () => {
  const fields_json = FIELD_TYPES.map(({ name, type }) => ({
    name: name.replaceAll('-', '_'),
    type: name,
    ...(/many/.test(type) && { target: 'Deals' }),
  }));
  await tenant.ok('create_entity', { name: 'Everything', title: 'x', fields_json });
  for (const [index, { name }] of (await tenant.raw('schema')).entries()) {
    const [fields, columns] = [
      (await tenant.raw(`schema/${name}`)).fields.map((field) => field.name),
      (index % 4) + 1,
    ];
    const layout = await tenant.ok('generate_form_schema', { entity_name: name, fields, columns });
    expect([
      name,
      layout.length,
      await tenant.ok('validate_form_schema', {
        schema_json: { columnsNumber: columns, schema: layout },
        entity_name: name,
      }),
    ]).toEqual([name, fields.length, { passed: true, errors: [], warnings: [] }]);
  }
});
