import { describe, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { suppaCommand } from '../../../support/command.js';
import { answers, rewrites, useFaultProxy } from '../../../support/fault-proxy.js';
import { refusedBy, useTenant } from '../../../support/harness.js';
import { saverIn } from '../../../support/imported-deals.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ directReads: true });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const save = saverIn(folder);
const ask = (sql, more = {}) => tenant.ok('query', { sql, ...more });
const fails = (sql, more = {}) => tenant.fails('query', { sql, ...more });

test('fields become columns', async () => {
  const [company] = await tenant.insert('Companies', { name: 'Зникла' });
  const [won, web] = [
    await tenant.idOf('Enums', 'value', 'won'),
    await tenant.idOf('Enums', 'value', 'web'),
  ];
  const [id] = await tenant.insert('Deals', {
    title: 'Кава',
    amount: 100,
    isKey: true,
    stage: { id: won },
    channels: [{ id: web }],
    company: { id: company },
    closedAt: '2026-07-31T21:30:00.000Z',
    expectedClose: '2027-01-25',
    notes: '<p>Чай &amp; <b>кава</b></p>',
    meta: { a: [1] },
  });
  await tenant.applied('delete_record', {
    entity_name: 'Companies',
    record_id: company,
    confirm: true,
  });
  const agent = await tenant.connect({ SUPPA_LANG: 'uk' });
  const sql = `select amount / 8 as part, isKey, stage, title_of('deals.stage', stage) as title, value, company,
      closedAt, expectedClose, notes, meta ->> '$.a[0]' as a, me() as me, title
    from deals join Deals_channels on record = id where id = ${id}`;
  expect(await agent.ok('query', { sql })).toEqual([
    {
      ...{ part: 12.5, isKey: 1, stage: 'won', title: 'Виграно', value: 'web', company: null },
      ...{ closedAt: '2026-08-01 00:30:00', expectedClose: '2027-01-25', notes: 'Чай & кава' },
      ...{ a: 1, me: 1, title_2: 'Кава' },
    },
  ]);
});

test('custom fields, tabular rows and the status of a task are there', async () => {
  const fields_json = { customFields: { district: 'Поділ' } };
  const [record_id] = await tenant.insert('Companies', { name: 'Нова', city: 'Київ' });
  await tenant.applied('update_record', {
    entity_name: 'Companies',
    record_id,
    fields_json,
    confirm: true,
  });
  expect(await ask("select id from Companies where district like 'поділ'")).toEqual([
    { id: record_id },
  ]);
  const items = await tenant.rows('DealsItems', { quantity: true, price: true });
  expect(
    await ask(
      'select sum(quantity * price) as sum from DealsItems i join Deals d on d.id = i.owner',
    ),
  ).toEqual([{ sum: items.reduce((sum, { quantity, price }) => sum + quantity * price, 0) }]);
  expect(await ask('select status from Tasks where id = 1')).toEqual([{ status: 'inprogress' }]);
});

test('only the columns that are read are fetched, in one round, and afresh each time', async () => {
  const sql =
    'select sum(amount) as sum from Deals d join Companies c on c.id = d.company where city is not null';
  const [{ sum }] = await ask(sql);
  await tenant.insert('Deals', { title: 'x', amount: 0.01, company: { id: 1 } });
  tenant.requests.length = 0;
  expect(await ask(sql)).toEqual([{ sum: Math.round(sum * 100 + 1) / 100 }]);
  const reads = tenant.requests.filter(({ path }) => /data\/(Deals|Companies)\//.test(path));
  expect(reads.length).toBe(4);
  expect(new Set(reads.flatMap(({ body }) => Object.keys(body.fields ?? {})))).toEqual(
    new Set(['id', 'amount', 'company', 'city']),
  );
});

test('rows are paged, or all saved as a file', async () => {
  const sql = 'select id from Deals order by id';
  const page = await tenant.call('query', { sql, limit: 2, offset: 3 });
  expect([page.value, page.notes]).toEqual([
    [{ id: 4 }, { id: 5 }],
    expect.stringContaining('offset=5'),
  ]);
  const { path, rows } = await ask(sql, { output_path: join(folder(), 'ids.csv') });
  expect([rows, readFileSync(path, 'utf8').trim().split('\r\n').length]).toEqual([200, 201]);
});

test.each([
  ['select "amuont" from Deals', 'unknown_field', 'The nearest is "amount"'],
  ['select Сума from Deals', 'unknown_field', 'The nearest is "amount"'],
  ['select tags from Deals', 'unknown_field', 'Deals_tags(record, value)'],
  ['select * from Dealz', 'unknown_entity', 'The nearest is "Deals"'],
  ['select * from Deals_tag', 'unknown_entity', 'The nearest is "Deals_tags"'],
  ["select title_of('Deals.amount', amount) from Deals", 'invalid_argument', 'is neither'],
  ['update Deals set amount = 0', 'invalid_argument', 'can only select'],
  ['selec 1', 'invalid_argument', 'syntax error'],
])('%s is an error', async (sql, code, words) => {
  expect(await fails(sql)).toMatchObject({ code, message: expect.stringContaining(words) });
});

test.each([
  ["stage = 'Won'", 'Its values are: lead'],
  ["createdAt between '2026-10-01' and '2026-10-31'", 'compare date(createdAt)'],
  ["expectedClose > '25.01.2027'", 'as mere text'],
  ["company = 'Дніпро Агро'", 'join its table'],
  ['probability / 100', 'drops the fraction'],
  ["strftime('%Y', createdAt) = 2026", 'gives text'],
])('the comparison %s comes with a warning', async (condition, words) => {
  expect(
    (await tenant.call('query', { sql: `select count(*) from Deals where ${condition}` })).notes,
  ).toContain(words);
});

test('title_of names a related record as a join does, and none that is hidden', async () => {
  const sql = `select title_of('Deals.company', company) as titled, c.name
    from Deals left join Companies c on c.id = company`;
  const rows = await ask(sql, { limit: 200 });
  expect(rows.map(({ titled }) => titled)).toEqual(rows.map(({ name }) => name));
  expect(rows.map(({ titled }) => titled)).toContain('Northwind Traders');
  for (const setting of [
    { SUPPA_DENIED_ENTITIES: 'Companies' },
    { SUPPA_DENIED_FIELDS: 'Companies.name' },
  ]) {
    const agent = await tenant.connect(setting);
    const titled = "select title_of('Deals.company', company) from Deals";
    expect((await agent.call('query', { sql: titled })).text).not.toContain('Northwind');
  }
});

test('a sound comparison comes with none', async () => {
  const sql = `select count(*) from Deals where stage = 'won' and createdAt >= '2026-10-01' and createdAt < '2026-11-01'
    and round(amount * 1.2, 2) > 5 and amount - 1.5 > 0 and probability * 2 > 1`;
  expect((await tenant.call('query', { sql })).notes).toBe('');
});

describe('part of a table is never taken for the whole', () => {
  test('a table that is hidden from the token or by the policy is an error', async () => {
    const keyed = await tenant.connect({ SUPPA_API_KEY: tenant.sandbox.integratorKey });
    expect((await keyed.fails('query', { sql: 'select count(*) from Tasks' })).code).toBe(
      'forbidden',
    );
    const agent = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Deals' });
    for (const table of ['Deals', 'deals', 'DealsItems', 'Deals_tags'])
      expect((await agent.fails('query', { sql: `select * from ${table}` })).code).toMatch(
        /refused_by_policy|unknown_entity/,
      );
    expect(await agent.fails('query', { sql: 'select 1 from Deals' })).toMatchObject(
      refusedBy('SUPPA_DENIED_ENTITIES'),
    );
  });

  test('a page that fails ends the query, and a table that is too large is not fetched', async () => {
    const agent = await proxy.connect();
    const sql = 'select sum(amount) as sum from Deals';
    const counting = (count) =>
      rewrites((body) =>
        JSON.parse(JSON.stringify(body).replace(/^(\[\{"\w+":"?)200\b/, `$1${count}`)),
      );
    proxy.on(/data\/Deals/, counting(300), 2);
    proxy.on(/data\/Deals/, answers(403));
    expect((await agent.fails('query', { sql })).code).toBe('forbidden');

    proxy.clear();
    proxy.seen.length = 0;
    proxy.on(/data\/Deals/, counting(1_000_000));
    expect((await agent.fails('query', { sql })).next).toContain('scope_json');
    expect(proxy.count(/data\/Deals/)).toBe(2);
  });

  test('scope_json narrows a table, and says so', async () => {
    const scope_json = { deals: [{ field: 'id', comparator: '<=', value: 3 }] };
    const { value, notes } = await tenant.call('query', {
      sql: 'select count(*) as n from Deals',
      scope_json,
    });
    expect([value, notes]).toEqual([[{ n: 3 }], expect.stringContaining('within scope_json')]);
    expect((await fails('select 1 from Tasks', { scope_json })).message).toContain('does not read');
  });
});

describe('a file', () => {
  const ROWS = [
    { code: '0042', day: '2027-01-25', amount: 1250.5, name: 'Кава, зерно' },
    { code: '17', day: '2027-02-03', amount: -3, name: null },
  ];
  const rowsIn = (content, options = {}) =>
    ask('select * from f', { files_json: { f: { content, ...options } } });

  test.each([
    'code,day,amount,name\n0042,2027-01-25,1250.5,"Кава, зерно"\n17,2027-02-03,-3,',
    'Звіт за січень;;;\n\ncode;day;amount;name\n0042;25.01.2027;1 250,50 грн;Кава, зерно\n;;;\n17;03.02.2027;(3,00);\nРазом;;1 247,50;',
    'code\tday\tamount\tname\r\n0042\t25 січня 2027\t1,250.50\tКава, зерно\r\n17\t3 Feb 2027\t−3\t\r\n',
    '[{"code":"0042","day":"2027-01-25","amount":1250.5,"name":"Кава, зерно"},{"code":17,"day":"2027-02-03","amount":-3}]',
  ])('%j is the same table', async (content) => expect(await rowsIn(content)).toEqual(ROWS));

  test('may be a workbook or an attachment, and may only be counted', async () => {
    const output_path = join(folder(), 'deals.xlsx');
    await tenant.ok('export_records', { entity_name: 'Deals', output_path });
    await tenant.applied('attach_file_to_record', {
      entity_name: 'Deals',
      record_id: 1,
      field_name: 'contract',
      file_path: output_path,
    });
    const file_id = (await tenant.row('Deals', 1, { contract: { id: true } })).contract.id;
    const sql = `select count(*) as same, (select count(*) from b) as counted from a join Deals d using (id, code, createdAt)
      where a.amount is d.amount and a.expectedClose is d.expectedClose`;
    expect(await ask(sql, { files_json: { a: output_path, b: { file_id } } })).toEqual([
      { same: 200, counted: 200 },
    ]);
  });

  test.each([
    ['', '\n\nДиректор;Іваненко І.І.;Бухгалтер;Петренко П.П.'],
    ['Клієнт;ТОВ Ромашка;Валюта\n\n', ''],
    ['Клієнт;ТОВ Ромашка;Валюта;UAH;Банк\nПеріод;01.01.2027\n\n', ''],
    ['Банк;Приват\nРахунок;Поточний\n', ''],
  ])(
    'with %j above and %j below has its own header, or an error that names a row',
    async (above, below) => {
      const content = `${above}Дата;КВЕД;Сума\n12.01.2027;01.10;1250,00\n13.01.2027;62.01;300,00${below}`;
      const { value, isError } = await tenant.call('query', {
        sql: 'select КВЕД, Сума from f',
        files_json: { f: { content } },
      });
      const rows = [
        { КВЕД: '01.10', Сума: 1250 },
        { КВЕД: '62.01', Сума: 300 },
      ];
      expect(value).toMatchObject(
        isError && below ? { error: { message: expect.stringContaining('Row 5') } } : rows,
      );
    },
  );

  test('may have years, gaps and repeats in its header, or no header', async () => {
    expect(await rowsIn('Продажі\n;Клієнт;2026;2027;Клієнт\nА;Б;5;6;В')).toEqual([
      { A: 'А', Клієнт: 'Б', 2026: 5, 2027: 6, Клієнт_2: 'В' },
    ]);
    expect(await rowsIn('1;2,5\n3;4,5', { header_row: 0 })).toEqual([
      { A: 1, B: 2.5 },
      { A: 3, B: 4.5 },
    ]);
    expect(await rowsIn('Сума\n1,50\n2,25')).toEqual([{ Сума: 1.5 }, { Сума: 2.25 }]);
  });

  test.each([
    ['1;2,5\n3;4,5', 'header_row'],
    ['Дата;b\n46399;x', 'lost its date format'],
    ['Клієнт;ТОВ Ромашка\nНазва;Сума\nА;1,50', 'row 1 or row 2'],
    ['Назва;Місто\nРомашка;Київ;VIP\nЛютик;Львів', 'more cells'],
    ['a;b\nx;100\ny;1200\nz;уточнити\nq;60', 'Row 4'],
    ['a;b\nx;1,5\ny;2,5\nz;невідомо', 'Row 4'],
    ['a;b\nx;100\ny;1200\nz;12a\nq;60', 'text_columns'],
    ['a;b\nx;03/04/2027\ny;05/06/2027', 'date_order'],
    ['a;b\nx;5,5 грн\ny;6,5 $', 'one currency'],
  ])('%j is refused with its cause', async (content, words) => {
    const { message, next } = await fails('select * from f', { files_json: { f: { content } } });
    expect(`${message} ${next}`).toContain(words);
  });

  test('keeps the columns of text_columns as text, and refuses a name that it lacks', async () => {
    const content = 'street;house\nx;100\ny;12a\nz;60';
    expect((await rowsIn(content, { text_columns: ['House'] }))[2].house).toBe('60');
    const misspelt = { files_json: { f: { content, text_columns: ['hause'] } } };
    expect((await fails('select * from f', misspelt)).message).toMatch(/"hause".*house/);
  });

  test("may not take an entity's name", async () => {
    expect(
      (await fails('select 1', { files_json: { deals: { content: 'a\n1' } } })).message,
    ).toContain('cannot name a table');
  });
});

test('the command takes SQL as an argument, from a file or from stdin', async () => {
  const sql = '-- Угоди\r\nselect count(*) as n from Deals;\r\n';
  for (const given of [
    ['select count(*) as n from Deals'],
    ['--sql-file', save('n.sql', `\uFEFF${sql}`)],
    ['--sql-file', '-'],
  ]) {
    const outcome = await suppaCommand(['query', ...given], {
      env: tenant.variables(),
      cwd: folder(),
      input: sql,
    });
    expect(outcome.json()).toEqual([{ n: 200 }]);
  }
});
