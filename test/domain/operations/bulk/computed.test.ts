import { expect, test } from '@jest/globals';
import { setTimeout } from 'node:timers/promises';
import { useFaultProxy } from '../../../support/fault-proxy.js';
import { changeIdIn, useTenant } from '../../../support/harness.js';
import { until } from '../../../support/programs.js';

const tenant = useTenant();
const proxy = useFaultProxy(tenant);
const ofDeals = (sql, more = {}) => ({ entity_name: 'Deals', sql, ...more });
const amounts = async () =>
  (await tenant.rows('Deals', { amount: true })).map(({ amount }) => amount);
const RAISE = 'select id, amount * 1.1 as amount from Deals where id <= 40';
const raised = (before) =>
  before.map((amount, at) =>
    at < 40 && amount ? Math.floor((Math.round(amount * 100) * 11 + 5) / 10) / 100 : amount,
  );

test('values are rounded half up in decimal, shown old and new, and undone', async () => {
  await tenant.raw('data/Deals/update/1', { fields: { amount: 1.15 } });
  const before = await amounts();
  const preview = await tenant.call('update_records', ofDeals(RAISE));
  expect(preview.text).toMatch(/1\.15.*1\.27/);
  expect(preview.text).not.toContain('will be rounded');
  expect(tenant.writes()).toEqual([]);
  const { preview_id } = preview.value;
  const { notes } = await tenant.call(
    'update_records',
    ofDeals(RAISE, { confirm: true, preview_id }),
  );
  expect(await amounts()).toEqual(raised(before));
  await tenant.applied('undo', { change_id: changeIdIn(notes), confirm: true });
  expect(await amounts()).toEqual(before);
});

test('the preview counts the nulls', async () => {
  const { text } = await tenant.call(
    'update_records',
    ofDeals('select id, amount / (id - 39) as amount from Deals where id in (1, 39)'),
  );
  expect(text).toContain('amount is null in 1 of');
});

test("a colleague's edit makes the preview stale", async () => {
  const { preview_id } = await tenant.ok('update_records', ofDeals(RAISE));
  await tenant.raw('data/Deals/update/39', { fields: { amount: 7 } });
  const error = await tenant.fails('update_records', ofDeals(RAISE, { confirm: true, preview_id }));
  expect([error.code, tenant.writes()]).toEqual(['stale_preview', []]);
});

test('the repeat of a cancelled change raises no price twice', async () => {
  const [agent, before, caller] = [await proxy.connect(), await amounts(), new AbortController()];
  const { preview_id } = await agent.ok('update_records', ofDeals(RAISE));
  const apply = ofDeals(RAISE, { confirm: true, preview_id });
  proxy.on(/update/, ({ forward }) => setTimeout(50).then(() => forward()));
  const first = agent.call('update_records', apply, caller);
  await until(() => proxy.count(/update/) > 0);
  caller.abort();
  await expect(first).rejects.toThrow();
  await agent.ok('update_records', apply);
  expect(await amounts()).toEqual(raised(before));
});

test('a relation takes an id, even where a title is that number, and a null clears', async () => {
  await tenant.insert('Companies', { name: '2' });
  const sql =
    "select 1 as id, 2 as company, null as expectedClose, 50.5 as probability, '2027-07-01 00:30:00' as closedAt";
  await tenant.applied('update_records', ofDeals(sql, { confirm: true }));
  const fields = { company: { id: true }, expectedClose: true, probability: true, closedAt: true };
  expect(await tenant.row('Deals', 1, fields)).toMatchObject({
    company: { id: 2 },
    expectedClose: null,
    probability: 51,
    closedAt: '2027-06-30T21:30:00.000Z',
  });
});

test.each([
  ['select id, amount * 2 from Deals', 'as amount'],
  ['select company as id, 5 as amount from Deals', 'holds ids of Companies'],
  ['select id, owner as company from Deals', 'holds ids of Users'],
  ['select amount from Deals', 'does not select id'],
  ['select id, createdAt from Deals', 'the tenant sets it'],
  ["select id, notes || '!' as notes from Deals", 'formatting'],
  ['select 1 as id, 5 as amount union all select 1, 6', 'cannot be'],
  ['select 9999 as id, 5 as amount', 'no record has its key'],
  ['select 1 as id, 500 as probability', '100'],
])('%s writes nothing', async (sql, words) => {
  const { text, notes } = await tenant.insist('update_records', ofDeals(sql, { confirm: true }));
  expect([text + notes, tenant.writes()]).toEqual([expect.stringContaining(words), []]);
});

test("a task for each overdue deal, and tomorrow's run adds none twice", async () => {
  const sql = `select 'chase-' || id as externalId, 'Нагадати: ' || title as title, coalesce(owner, me()) as assignedTo,
    date('now', '+3 days') as deadline from Deals where stage = 'proposal' and expectedClose < date('now')`;
  const chase = {
    entity_name: 'Tasks',
    sql,
    key_fields: 'externalId',
    mode: 'create',
    dry_run: false,
  };
  const [{ overdue }] = await tenant.ok('query', {
    sql: `select count(*) as overdue from (${sql})`,
  });
  expect(overdue).toBeGreaterThan(1);
  expect(await tenant.applied('import_records', chase)).toMatchObject({
    created: overdue,
    failed: 0,
  });
  expect(await tenant.applied('import_records', chase)).toMatchObject({
    created: 0,
    skipped: overdue,
  });
  const tasks = await tenant.rows('Tasks', { deadline: true }, [
    { field: 'externalId', comparator: 'like', value: 'chase-%' },
  ]);
  expect(tasks.map(({ deadline }) => deadline)).toEqual(
    Array(overdue).fill('2027-01-23T21:59:59.000Z'),
  );
});
