import { afterEach, expect, test } from '@jest/globals';
import sqlite3InitModule from '@sqlite.org/sqlite-wasm';
import fc from 'fast-check';
import { sqliteEngine } from '../../src/adapters/driven/sqlite/sqlite-engine.js';
import { holds } from '../../test/support/seeded.js';

const opened = [];
afterEach(() => Promise.all(opened.splice(0).map((database) => database.close())));

const COLUMNS = [
  { name: 'id', type: 'integer', key: 'primary' },
  { name: 'name', type: 'text' },
  { name: 'amount', type: 'real' },
];

async function open({ rows = [], limits = undefined, signal = undefined } = {}) {
  const database = await sqliteEngine(limits).open(Date.parse('2027-01-20T23:30:00Z'), signal);
  opened.push(database);
  for (const name of ['a', 'b']) await database.define({ name, columns: COLUMNS });
  await database.insert('a', ['name', 'amount'], rows);
  await database.complete({ titles: new Map() });
  async function all(sql) {
    const found = [];
    for await (const page of database.rows(sql, 0, Infinity)) found.push(...page.rows);
    return found;
  }
  return { database, all, one: async (sql) => (await all(sql))[0] };
}

test.each([
  ['select count(*) from a', { a: [] }],
  ['select count(*) from a join b using (name)', { a: ['name'], b: ['name'] }],
  ['select 1 from a natural join b', { a: ['amount', 'name'], b: ['amount', 'name'] }],
  ['with every as (select * from a) select amount from every', { a: ['amount'] }],
  [
    'select (select max(amount) from b where b.name = a.name) from a',
    { a: ['name'], b: ['amount', 'name'] },
  ],
  ['select rank() over (partition by name order by amount) from a', { a: ['amount', 'name'] }],
  ['with a as (select 1 as x) select x from a', {}],
])('%s reads %j', async (sql, expected) => {
  const { reads } = await (await open()).database.examine(sql);
  expect(Object.fromEntries(reads.map(({ table, columns }) => [table, columns.sort()]))).toEqual(
    expected,
  );
});

test('a statement can only read the tables', async () => {
  const { database, one } = await open({ rows: [['x', 1]] });
  for (const sql of [
    'delete from a',
    'with c as (select 1) update a set amount = 0 returning id',
    'create table c (x)',
    "attach ':memory:' as other",
    "vacuum into 'copy.db'",
    'pragma hard_heap_limit = 0',
    'explain select 1',
    'begin',
    'select sql from sqlite_schema',
    'select count(*) from sqlite_dbpage',
    "select name from pragma_table_info('a')",
    'select 1; delete from a',
    "select load_extension('x')",
    'select * from a where id = :id',
  ]) {
    expect([sql, await database.examine(sql)]).toEqual([
      sql,
      expect.objectContaining({ fault: expect.any(String) }),
    ]);
    await expect(one(sql)).rejects.toMatchObject({ code: 'invalid_argument' });
  }
  expect(await one('select count(*), amount from a; -- as it was')).toEqual([1, 1]);
});

test('text sorts by the Ukrainian alphabet, whatever it is computed from, and only the same text is equal', async () => {
  const names = [
    '10',
    '9',
    'абрикос',
    'Бук',
    'гора',
    'ґанок',
    'Єва',
    'іван',
    'Іван',
    'їжак',
    'яблуко',
  ];
  const { all, one } = await open({ rows: names.toReversed().map((name) => [name, 1]) });
  for (const key of ['name', "name || ''", "coalesce(name, '')", 'name limit 20'])
    expect((await all(`select name from a order by ${key}`)).flat()).toEqual(names);
  expect((await all('select name from a group by 1')).flat()).toEqual(names);
  expect(
    await one('select max(name), count(distinct name), count(distinct name collate nocase) from a'),
  ).toEqual(['яблуко', 11, 10]);
  expect(await one('select count(*) from a x join a y using (name)')).toEqual([11]);
});

test.each([
  ["'Київ' like 'киЇ_'", 1],
  ["'Об’єкт' like '%б''є%'", 1],
  ["'a.c' like 'a%c%c'", 0],
  ["'abc' like 'a.c'", 0],
  ["'50%' like '__!%' escape '!'", 1],
  ["'500' like '__!%' escape '!'", 0],
  ["null like '%'", null],
  ["upper('ґї') || lower('ЄІ')", 'ҐЇєі'],
  ["'Рах. №42' regexp '№\\d+'", 1],
  ['0.1 + 0.2', 0.3],
  ['0.1 + 0.2 = 0.3', 1],
  ['19.99 * 3 = 59.97', 1],
  ['cast(4.35 * 100 as integer)', 435],
  ['1.0 / 3 * 3 = 1', 1],
  ['0.3 / 0.1 >= 3', 1],
  ["printf('%d', 1.15 * 100)", '115'],
  ["'1 + 2' /* 3 * 4 */ || 5 -- - 6", '1 + 25'],
  ['9223372036854775807 + 1 > 0', 1],
  ['1000000.1 - 1000000', 0.1],
  ['0.3 - 0.1 - 0.2', 0],
  ["'Борг: ' || (1000000.1 - 1000000) || ' грн'", 'Борг: 0.1 грн'],
  ["'Борг: ' || (0.3 - 0.1 - 0.2)", 'Борг: 0.0'],
  ['floor(4.35 * 100)', 435],
  ['ceil(1.1 * 100) + floor(-0.5)', 109],
  ['1 / 3.0', 0.333333333333333],
  ['1e-12', 1e-12],
  ['round(1.005, 2)', 1.01],
  ['round(-2.5)', -3],
  ['round(1.15 * 3, 1)', 3.5],
  ['round(7) / 2', 3.5],
  ['sum(3.0) / 2', 1.5],
  ['sum(3) / 2', 1],
  ['9007199254740993', '9007199254740993'],
  ["datetime('now') || datetime('now', 'localtime')", '2027-01-20 23:30:00'.repeat(2)],
  ["days('2028-02-28', '2028-03-01 10:00:00')", '["2028-02-28","2028-02-29","2028-03-01"]'],
  ["months('2026-12-31', 'now')", '["2026-12","2027-01"]'],
])('%s is %j', async (expression, value) => {
  expect(await (await open()).one(`select ${expression}`)).toEqual([value]);
});

test('sums and differences of money are exact, in a moving window too', async () => {
  const { database, all } = await open();
  let run = 0;
  await holds(
    fc.asyncProperty(
      fc.array(fc.integer({ min: -1e11, max: 1e11 }), { minLength: 2, maxLength: 30 }),
      async (cents) => {
        const name = String((run += 1));
        await database.insert(
          'a',
          ['name', 'amount'],
          cents.map((one) => [name, one / 100]),
        );
        const total = cents.reduce((sum, one) => sum + one) / 100;
        const rows =
          await all(`select sum(amount) over () = ${total}, sum(amount) over (order by id rows 1 preceding),
        amount - lag(amount, 1, 0) over (order by id) from a where name = '${name}'`);
        const before = (at) => cents[at - 1] ?? 0;
        expect(rows).toEqual(
          cents.map((one, at) => [1, (one + before(at)) / 100, (one - before(at)) / 100]),
        );
      },
    ),
    100,
  );
});

const { expression } = fc.letrec((tie) => {
  const inner = tie('expression');
  const formed = (parts, write) => fc.tuple(...parts).map((texts) => write(...texts));
  const operator = fc.constantFrom(...'+ - * / % + - * || < = <> << & and or is'.split(' '));
  return {
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom('0', '2', '7', '0x10', 'null', "'3 кг'", 'id', 'a.id', '"a" . [id]'),
      { weight: 5, arbitrary: formed([inner, operator, inner], (a, op, b) => `${a} ${op} ${b}`) },
      formed([fc.constantFrom('-', '+', '~'), inner], (sign, a) => `${sign} ${a}`),
      formed([inner], (a) => `(not ${a})`),
      formed([inner], (a) => `${a} collate nocase`),
      formed([inner, fc.constantFrom('isnull', 'not null', 'is not null')], (a, b) => `${a} ${b}`),
      formed([inner], (a) => `(select ${a} from (select * from b) union all select 1)`),
      formed([inner], (a) => `cast(${a} as integer)`),
      formed([inner, inner], (a, b) => `coalesce(${a}, ${b})`),
      formed([inner, inner], (a, b) => `${a} not in (${b}, 2)`),
      formed([inner, inner], (a, b) => `${a} between (${b}) and 7`),
      formed([inner, inner, inner], (a, b, c) => `case when ${a} then ${b} else ${c} end`),
    ),
  };
});

test('with integers, any expression gives what plain SQLite gives', async () => {
  const plain = new (await sqlite3InitModule()).oo1.DB();
  plain.exec('create table a (id integer primary key); insert into a values (1)');
  plain.exec('create table b (id integer primary key)');
  const { one } = await open({ rows: [['x', 1]] });
  await holds(
    fc.asyncProperty(expression, async (text) => {
      const sql = `select cast(${text} as text) from a`;
      expect(await one(sql)).toEqual(plain.selectArray(sql));
    }),
    300,
  );
  plain.close();
});

test('a word is not added up as 0', async () => {
  const { one } = await open({ rows: [['n/a', 1]] });
  await expect(one('select sum(name) from a')).rejects.toThrow(
    'sum() takes numbers, and met "n/a"',
  );
});

const ENDLESS = 'with recursive r(x) as (select 1 union all select x + 1 from r)';

test('a statement is stopped at its time, at its memory, and when it is cancelled', async () => {
  const slow = await open({ limits: { seconds: 0.3, megabytes: 400 } });
  await expect(slow.one(`${ENDLESS} select count(*) from r`)).rejects.toThrow(
    'stopped after 0.3 seconds',
  );
  const large = await open({ limits: { seconds: 50, megabytes: 150 } });
  await expect(
    large.one(`${ENDLESS} select hex(zeroblob(9000)) from r order by x`),
  ).rejects.toThrow('more than 150 MB');
  const caller = new AbortController();
  const running = (await open({ signal: caller.signal })).one(`${ENDLESS} select count(*) from r`);
  caller.abort();
  await expect(running).rejects.toMatchObject({ code: 'cancelled' });
});
