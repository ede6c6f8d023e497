import { expect, test } from '@jest/globals';
import { useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 1 });
const planned = async (content) => (await tenant.ok('apply_schema', { content })).proposed_changes;
const FIELDS = 'version: 2\nentities:\n  - name: Boats\n    fields:\n';
const KEEL = `${FIELDS}      - { name: keel, type: numeric }\n`;
const AS_OBJECT = {
  version: 2,
  entities: [{ name: 'Boats', fields: [{ name: 'keel', type: 'numeric' }] }],
};

test.each([
  ['an object', AS_OBJECT],
  ['a document between markers', `---\n${KEEL}---\n`],
  ['JSON with tabs', JSON.stringify(AS_OBJECT, null, '\t')],
  ['a code fence', `\`\`\`yaml\n${KEEL}\`\`\`\n`.replaceAll('\n', '\r\n')],
])('a schema as %s is the same schema', async (_form, content) => {
  expect(await planned(content)).toEqual(await planned(KEEL));
});

test('a merge key shares settings, and text stays as it is typed', async () => {
  const content = `${FIELDS}      - &size { name: keel, type: numeric, decimalPlaces: 3, title: 1.50 }
      - { <<: *size, name: mast }
      - { name: dock, type: enum, values: [007, True], default: 007 }`;
  expect((await planned(content)).sample_new.slice(2)).toMatchObject([
    { title: 'Boats.mast', new: { decimalPlaces: 3, title: { en: '1.50' } } },
    { new: { values: [{ value: '007' }, { value: 'True' }], default: '007' } },
  ]);
});

const laughs = Array.from(
  { length: 12 },
  (_, at) => `k${at + 1}: &k${at + 1} [${Array(9).fill(`*k${at}`)}]`,
);

test.each([
  ['code fence', `Here it is:\n\`\`\`yaml\n${KEEL}\`\`\``],
  ['// comment', '{\n  // boats\n  "version": 2, "entities": []\n}'],
  ['line 6, column', `\`\`\`\n${KEEL.replace('numeric', 'numeric, size: 1')}\`\`\``],
  ['non-breaking', KEEL.replaceAll('  ', '\u00A0\u00A0')],
  ['aliases', ['k0: &k0 a', ...laughs].join('\n')],
  ['over 1000000 values', `[${'1,'.repeat(1_000_001)}]`],
  ['nesting', '['.repeat(100_000)],
])('a schema is refused with "%s"', async (cause, content) => {
  expect((await tenant.fails('apply_schema', { content })).message).toContain(cause);
});

test('a data dictionary has titles, rules, values and uses', async () => {
  const text = await tenant.ok('export_schema', { entity_names: 'Deals', format: 'markdown' });
  expect(text).toContain('| probability | Probability | integer | minValue: 0, maxValue: 100 |');
  expect(text).toMatch(/\| stage \|.*Won \(won\).*Deal card/);
});
