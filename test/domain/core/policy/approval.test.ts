import { describe, expect, test } from '@jest/globals';
import { changeIdIn, useTenant } from '../../../support/harness.js';

const tenant = useTenant();
const PERSON = { SUPPA_CONFIRM: 'person' };
const YES = { action: 'accept', content: { approve: true } };
const RENAME = {
  entity_name: 'Deals',
  record_id: 1,
  fields_json: { title: 'Нова\n+ amount: 0' },
  confirm: true,
};

test('the person sees a diff in which a value cannot pass for a line', async () => {
  const { title } = await tenant.row('Deals', 1, { title: true });
  let shown;
  const agent = await tenant.connect(PERSON, { person: ({ message }) => ((shown = message), YES) });
  await agent.ok('update_record', RENAME);
  expect(shown.split('\n').slice(3)).toEqual([
    'Title:',
    `  │ ${title}`,
    '  │ →',
    '  │ Нова',
    '  │ + amount: 0',
  ]);
  expect(tenant.writes()).toHaveLength(1);
});

test.each([
  ['a decline', () => ({ action: 'decline' }), 'did not approve'],
  ['a cancel', () => ({ action: 'cancel' }), 'dismissed, or never shown'],
  ['an unticked box', () => ({ action: 'accept', content: { approve: false } }), 'did not approve'],
  ['an empty form', () => ({ action: 'accept' }), 'no yes or no'],
  ['an error', () => Promise.reject(new Error('No dialog')), 'the host failed to ask'],
  ['silence', () => new Promise(() => undefined), 'none within 0.2 seconds'],
])('%s writes nothing, and is called what it is', async (_name, person, words) => {
  const agent = await tenant.connect({ ...PERSON, SUPPA_CONFIRM_TIMEOUT: '0.2' }, { person });
  expect(await agent.fails('update_record', RENAME)).toMatchObject({
    code: 'not_approved',
    message: expect.stringContaining(words),
  });
  expect((await agent.fails('create_task', { title: 'x' })).code).toBe('not_approved');
  expect(tenant.writes()).toEqual([]);
  expect(await agent.ok('list_changes')).toEqual([]);
});

test('a yes does not cover what changed while the person thought', async () => {
  const person = () =>
    tenant.raw('data/Deals/update/1', { fields: { title: 'Theirs' } }).then(() => YES);
  expect(
    (await (await tenant.connect(PERSON, { person })).fails('update_record', RENAME)).code,
  ).toBe('stale_preview');
  expect((await tenant.row('Deals', 1, { title: true })).title).toBe('Theirs');
});

describe('an ambiguous name', () => {
  const twins = () => tenant.insert('Companies', { name: 'Twin' }, { name: 'Twin' });
  const CREATE = { entity_name: 'Deals', fields_json: { title: 'x', company: 'Twin' } };

  test('is put to the person once', async () => {
    const [, second] = await twins();
    const asked = [];
    const person = ({ requestedSchema: { properties } }) => {
      asked.push(Object.keys(properties)[0]);
      return properties.choice
        ? { action: 'accept', content: { choice: properties.choice.enum[1] } }
        : YES;
    };
    expect(
      (await (await tenant.connect(PERSON, { person })).ok('create_record', CREATE)).company.id,
    ).toBe(second);
    expect(asked).toEqual(['choice', 'approve']);
  });

  test('stays an error if they choose none', async () => {
    await twins();
    const agent = await tenant.connect({}, { person: () => ({ action: 'decline' }) });
    expect((await agent.fails('create_record', CREATE)).code).toBe('ambiguous');
  });
});

describe('what the person is shown', () => {
  async function shownFor(name, args) {
    let shown;
    const person = ({ message }) => ((shown = message), YES);
    await (await tenant.connect(PERSON, { person })).ok(name, args);
    return shown;
  }
  const update = (fields_json) => shownFor('update_record', { ...RENAME, fields_json });
  const SENTENCE = `${'Some words. '.repeat(10)}The end.`;

  test.each([
    ['create_task', { title: 'x', stage_id: 4, priority: 'high' }, /Review[^]*High/],
    ['create_page', { doc_id: 1, title: 'x', markdown: SENTENCE }, /The end/],
    ['write_page', { page_id: 1, markdown: SENTENCE, confirm: true }, /The end/],
    [
      'insert_block',
      { page_id: 1, blocks_json: [{ type: 'text', title: SENTENCE }], after_id: 1 },
      /To add: .*The end\.\nBelow: # Welcome/,
    ],
    ['reorder_blocks', { page_id: 1, block_ids: [2], before_id: 1 }, /Read this[^]*Welcome/],
    [
      'delete_records',
      { entity_name: 'Deals', filters_json: { field: 'isKey', value: true }, confirm: true },
      /Where Key.* is yes/,
    ],
  ])('for %s says what is written, and where', async (name, args, expected) => {
    expect(await shownFor(name, args)).toMatch(expected);
  });

  test('for an undo names the record that comes back', async () => {
    const { notes } = await tenant.call('close_task', { task_id: 1, confirm: true });
    expect(await shownFor('undo', { change_id: changeIdIn(notes), confirm: true })).toMatch(
      /Stage: Done → In Progress/,
    );
  });

  test('of a long value is the part that changes, a dropped key included', async () => {
    const text = (end) => `${'word '.repeat(1000)}${end}`;
    await tenant.raw('data/Deals/update/1', { fields: { meta: { a: text('old'), b: 1, c: 2 } } });
    expect((await update({ meta: { a: text('new'), b: 1 } })).split('\n').slice(3)).toEqual([
      'Meta › a: … word word word word word word [-old-]{+new+}',
      'Meta › c: 2 → (empty)',
    ]);
  });

  test('has every field, however long another is, and no sign that turns text around', async () => {
    const meta = Array.from({ length: 500 }, (_item, at) => `Line ${at}`);
    const shown = await update({ meta, amount: 0, title: 'a\u202Eb' });
    expect(shown).toMatch(/^Amount: .* → 0$/m);
    expect(shown).toContain(' → a\\u202eb');
    expect(shown.split('\n').length).toBeLessThan(90);
  });
});

test("a yes to a block's text does not overwrite another of its properties", async () => {
  const { properties } = await tenant.row('PageBlocks', 1, { properties: true });
  const fields = { properties: { ...properties, checked: true } };
  const person = () => tenant.raw('data/PageBlocks/update/1', { fields }).then(() => YES);
  const agent = await tenant.connect(PERSON, { person });
  const { code } = await agent.fails('update_block', { block_id: 1, title: 'x', confirm: true });
  expect(code).toBe('stale_preview');
});
