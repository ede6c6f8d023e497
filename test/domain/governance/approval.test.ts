import { describe, expect, test } from '@jest/globals';
import { useTenant } from '../../support/harness.js';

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
  expect(shown.split('\n').slice(2)).toEqual([
    `- title: "${title}"`,
    '+ title: "Нова\\n+ amount: 0"',
  ]);
  expect(tenant.writes()).toHaveLength(1);
});

test.each([
  ['a decline', () => ({ action: 'decline' })],
  ['a cancel', () => ({ action: 'cancel' })],
  ['an unticked box', () => ({ action: 'accept', content: { approve: false } })],
  ['an empty form', () => ({ action: 'accept' })],
  ['an error', () => Promise.reject(new Error('No dialog'))],
  ['silence', () => new Promise(() => undefined)],
])('%s writes nothing', async (_name, person) => {
  const agent = await tenant.connect({ ...PERSON, SUPPA_CONFIRM_TIMEOUT: '0.2' }, { person });
  expect((await agent.fails('update_record', RENAME)).code).toBe('not_approved');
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
