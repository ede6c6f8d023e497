import { expect, test } from '@jest/globals';
import { ids, titles, useTenant } from '../../../support/harness.js';

const tenant = useTenant({ rows: 3 });
const DEALS = { entity_name: 'Deals' };
const imported = (fields) =>
  tenant.rows('Deals', fields, [{ field: 'id', comparator: '>', value: 3 }]);
const dryRun = (args) => tenant.ok('import_records', { ...DEALS, ...args });

test.each([
  ['amount', '2 500,75 грн', 2500.75],
  ['amount', '80,00 грн.', 80],
  ['amount', '₴1 000', 1000],
  ['amount', '-$5.50', -5.5],
  ['amount', '(12,30 €)', -12.3],
  ['closedAt', 'May 7, 2027 4:15 PM (GMT+1)', '2027-05-07T15:15:00.000Z'],
  ['closedAt', '2027-05-07 10:00 UTC', '2027-05-07T10:00:00.000Z'],
  ['closedAt', '07/May/27 4:15 PM', '2027-05-07T13:15:00.000Z'],
  ['closedAt', '5/17/2027 7:06am', '2027-05-17T04:06:00.000Z'],
])('%s typed as %s is %s', async (field, cell, value) => {
  await dryRun({ content: `title;${field}\nA;${cell}`, dry_run: false });
  expect((await imported({ [field]: true }))[0][field]).toBe(value);
});

test.each([
  ['5 грн\nB;6 USD', /in USD, and an earlier row in UAH/],
  ['5 тис', /plain decimal/],
  ['5k', /plain decimal/],
])('the amounts %j are refused', async (cells, reason) => {
  expect(
    (
      await tenant.fails('import_records', {
        ...DEALS,
        content: `title;amount\nA;${cells}`,
        dry_run: false,
      })
    ).message,
  ).toMatch(reason);
});

test('the dry run counts the values that will be rounded', async () => {
  expect((await dryRun({ content: 'title;amount\nA;0,003\nB;1,5\nC;7,1299' })).warnings).toEqual([
    expect.stringMatching(/2 decimal places, so 2 of its values.*0\.003/),
  ]);
});

test('the dry run shows rows by title, with old and new values', async () => {
  await tenant.raw('data/Deals/update/1', {
    fields: { title: 'Old', code: 'K', owner: { id: 1 } },
  });
  const { proposed_changes } = await dryRun({
    content: 'code,title,owner\nK,Old,Shevchuk Taras\nN,New,Ігор Мельник',
    key_fields: 'code',
  });
  expect(proposed_changes).toMatchObject({
    sample_new: [{ row: 3, new: { owner: { fullName: 'Ігор Мельник' } } }],
    sample_changes: [
      {
        row: 2,
        id: 1,
        title: 'Old',
        old: { owner: { fullName: 'Олена Коваль' } },
        new: { owner: { fullName: 'Taras Shevchuk' } },
      },
    ],
  });
});

test('a key that matches nothing says so', async () => {
  const { refusals } = (await dryRun({ content: 'code,amount\nNONE,5', key_fields: 'code' }))
    .proposed_changes;
  expect(refusals[0].reason).toContain('would need a value here (code "NONE")');
});

test('a key finds its record under another apostrophe', async () => {
  await tenant.insert('Companies', { name: 'Сімʼя' });
  const args = {
    entity_name: 'Companies',
    content: "name,city\nСім'я,Суми",
    key_fields: 'name',
    dry_run: false,
  };
  expect(await tenant.ok('import_records', args)).toMatchObject({ created: 0, updated: 1 });
});

test('content may be the JSON itself', async () => {
  await dryRun({ content: [{ title: 'Sent whole' }], dry_run: false });
  expect(titles(await imported({ title: true }))).toEqual(['Sent whole']);
});

test('a list sent as JSON text is that list', async () => {
  const field = { ...DEALS, field_name: 'stage' };
  expect(
    (await tenant.ok('add_enum_values', { ...field, values: '["on hold","a, b"]' })).added,
  ).toEqual(['on hold', 'a, b']);
  expect(
    (
      await tenant.ok('add_field', {
        ...DEALS,
        field_name: 'size',
        field_type: 'enum',
        values: '["s","m"]',
      })
    ).values.map(({ value }) => value),
  ).toEqual(['s', 'm']);
  expect(
    ids(await tenant.ok('search_records', { ...DEALS, record_ids: '[1, 2]', order_by: 'id' })),
  ).toEqual([1, 2]);
  for (const values of ["['x','y']", '["x","y"'])
    expect((await tenant.fails('add_enum_values', { ...field, values })).message).toContain(
      'not valid JSON',
    );
});

test('an answer counts a letter outside ASCII as two', async () => {
  await tenant.insert('Deals', ...Array.from({ length: 20 }, () => ({ title: 'ї'.repeat(100) })));
  const agent = await tenant.connect({ SUPPA_MAX_RESULT_CHARS: '2000' });
  const { value, text, notes } = await agent.call('search_records', {
    ...DEALS,
    fields_json: ['title'],
  });
  expect([value.length, Buffer.byteLength(text + notes) <= 2000]).toEqual([7, true]);
});

test('a row of dashes is left out, and a day number is refused by its cause', async () => {
  const { proposed_changes } = await dryRun({ content: 'title,amount,closedAt\n,-,\nA,1,46412' });
  expect(proposed_changes).toMatchObject({
    left_out_rows: [{ rows: '2' }],
    refusals: [{ row: 3, reason: expect.stringContaining('Format the column as a date') }],
  });
});
