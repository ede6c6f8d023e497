import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import writeExcelFile from 'write-excel-file/node';
import { createSuppa } from '../../../src/container/create-suppa.js';
import { readTypedNumber } from '../../../src/domain/bulk/typed-numbers.js';
import { answers, dropsReply, useFaultProxy } from '../../support/fault-proxy.js';
import { useTenant } from '../../support/harness.js';
import { useFolders } from '../../support/programs.js';
import { holds } from '../../support/seeded.js';

const tenant = useTenant({ rows: 5 });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const DEALS = { entity_name: 'Deals' };
const APPLY = { ...DEALS, dry_run: false };

function saved(name, content) {
  const path = join(folder(), name);
  writeFileSync(path, content);
  return path;
}

async function imported() {
  const fields = {
    code: true,
    title: true,
    amount: true,
    isKey: true,
    expectedClose: true,
    stage: { value: true },
    company: { name: true },
  };
  const rows = await tenant.rows('Deals', fields, [{ field: 'id', comparator: '>', value: 5 }]);
  return rows.map((row) => [
    row.code,
    row.title,
    row.amount,
    row.isKey,
    row.expectedClose?.slice(0, 10),
    row.stage?.value,
    row.company?.name,
  ]);
}

const EXPECTED = [
  ['007', 'Кава, зерно', 1250.5, true, '2027-01-25', 'won', 'Дніпро Агро'],
  ['008', 'Tea', 3, false, undefined, 'lead', "O'Neill & Sons"],
];
const HEADER = ['code', 'title', 'amount', 'isKey', 'expectedClose', 'stage', 'company'];
const CLEAN = `${HEADER}\n007,"Кава, зерно",1250.5,true,2027-01-25,won,Дніпро Агро\n008,Tea,3,false,,lead,O'Neill & Sons\n`;
const RECORDS = EXPECTED.map((row) =>
  Object.fromEntries(HEADER.map((name, at) => [name, row[at]])),
);
const TABBED = [HEADER, ...EXPECTED].map((row) => row.join('\t')).join('\r\n');
const cp1251 = (text) =>
  Buffer.from(
    [...text].map((letter) =>
      [...Array(256).keys()].find(
        (byte) => new TextDecoder('windows-1251').decode(Uint8Array.of(byte)) === letter,
      ),
    ),
  );

test.each(
  [
    ['clean.csv', CLEAN],
    [
      'excel.CSV',
      '\uFEFFsep=;\r\nУгоди за січень;;\r\n\r\n CODE ;Назва;Amount;is key;Expected_Close;STAGE;company;\r\n007;Кава, зерно;1\u00A0250,50;Так;25.01.2027;виграно;дніпро агро;\r\n;;;;\r\n008;Tea;3;ні;;Lead;O’Neill & Sons;\r\n',
    ],
    ['words.csv', CLEAN.replace('1250.5', '"1,250.50"').replace('2027-01-25', '25 січня 2027')],
    ['tabs.tsv', TABBED],
    ['total.csv', `${CLEAN},Разом,1253.5,,,,`],
    ['unicode.txt', Buffer.from(`\uFEFF${TABBED}`, 'utf16le')],
    ['list.json', JSON.stringify(RECORDS, undefined, 2)],
    ['wrapped.json', `\uFEFF${JSON.stringify({ data: RECORDS })}`],
    ['lines.jsonl', RECORDS.map((record) => JSON.stringify(record)).join('\r\n\r\n')],
    ['old.csv', cp1251(CLEAN), { encoding: 'windows-1251' }],
    ['us.csv', CLEAN.replace('2027-01-25', '1/25/27'), { date_order: 'mdy' }],
    ['own.csv', CLEAN.replace('code', 'Номер угоди'), { mapping_json: { 'номер угоди': 'code' } }],
  ].map(([name, content, options = {}]) => [name, content, options]),
)('%s gives the same records', async (name, content, options) => {
  expect(
    await tenant.ok('import_records', { ...APPLY, file_path: saved(name, content), ...options }),
  ).toMatchObject({ created: 2, failed: 0 });
  expect(await imported()).toEqual(EXPECTED);
});

test('a workbook is read from the sheet that fits, with its dates and numbers', async () => {
  const file_path = join(folder(), 'book.xlsx');
  const cell = (value) =>
    /^\d{4}-/.test(value) ? { value: new Date(value), format: 'dd.mm.yyyy' } : (value ?? null);
  const data = [['Звіт'], [], HEADER, ...EXPECTED.map((row) => row.map(cell))];
  await writeExcelFile([
    { sheet: 'Нотатки', data: [['Title']] },
    { sheet: 'Угоди', data },
  ]).toFile(file_path);
  expect(
    (await tenant.fails('import_records', { ...APPLY, file_path, sheet: 'Інше' })).next,
  ).toContain('Нотатки, Угоди');
  await tenant.ok('import_records', { ...APPLY, file_path });
  expect(await imported()).toEqual(EXPECTED);
});

test.each([
  ['expectedClose', '03/04/2027', 'date_order'],
  ['amount', '"1,234"', 'decimal='],
  ['amount', '12 грн', 'decimal such as'],
  ['probability', '500', 'maximum of 100'],
  ['company', 'Twin', 'as in #'],
  ['company', 'Дніпро', 'names no record'],
  ['company', 'Stranger (#1)', 'names no record'],
  ['stage', 'maybe', 'Use one of'],
  ['code', cp1251('Київ'), 'Give encoding'],
])(
  '%s %s stops the import, naming the row, the column and the way out',
  async (column, cell, hint) => {
    await tenant.insert('Companies', { name: 'Twin' }, { name: 'Twin' });
    const file_path = saved(
      'a.csv',
      Buffer.concat([Buffer.from(`title,${column}\nFine,\n\n"Two\nlines",`), Buffer.from(cell)]),
    );
    expect(
      (await tenant.ok('import_records', { ...DEALS, file_path })).proposed_changes,
    ).toMatchObject({
      create: 1,
      refused: 1,
      refusals: [{ row: 4, column, reason: expect.stringContaining(hint) }],
    });
    expect((await tenant.fails('import_records', { ...APPLY, file_path })).message).toContain(
      `Row 4, column "${column}"`,
    );
    expect(tenant.writes()).toEqual([]);
  },
);

test.each(
  [
    ['a.csv', '', 'empty'],
    ['a.csv', 'foo,bar\n1,2', 'No column matches'],
    ['a.csv', 'title,Назва\na,b', 'both mean title'],
    ['a.csv', 'title,code\n"open,1\nb,2', 'Row 2 is not valid CSV'],
    ['a.csv', 'title,code\na,b,c', 'more cells'],
    ['a.csv', 'code\na', 'required'],
    ['a.csv', Buffer.alloc(50_000_001), 'limit of 50 MB'],
    ['a.xlsx', 'title\na', 'cannot be read as XLSX'],
    ['a.xls', 'x', 'no format'],
    ['a.jsonl', '{"title":"a"}\n{"title":', 'Row 2 is not valid JSON'],
  ].map(([name, content, cause]) => [cause, name, content]),
)('a file is refused with "%s"', async (cause, name, content) => {
  expect(
    (await tenant.fails('import_records', { ...APPLY, file_path: saved(name, content) })).message,
  ).toContain(cause);
  expect(tenant.writes()).toEqual([]);
});

test('a column that matches nothing is reported, in the dry run and after', async () => {
  const args = { ...DEALS, content: 'title,amout,createdAt\na,1,2027-01-01' };
  const ignored_columns = {
    amout: expect.stringContaining('"amount"'),
    createdAt: 'the tenant sets it',
  };
  expect((await tenant.ok('import_records', args)).proposed_changes).toMatchObject({
    ignored_columns,
  });
  expect(await tenant.ok('import_records', { ...args, dry_run: false })).toMatchObject({
    created: 1,
    ignored_columns,
  });
});

test('with keys, a second run writes only what changed, and an empty cell clears only on request', async () => {
  const run = (content, more) =>
    tenant.ok('import_records', { ...APPLY, content, key_fields: 'code', ...more });
  await run(CLEAN);
  tenant.requests.length = 0;
  expect(await run(CLEAN)).toMatchObject({ created: 0, updated: 0, unchanged: 2 });
  expect(tenant.writes()).toEqual([]);
  expect(await run('code,amount,title\n007,,Нова\n009,1,Third')).toMatchObject({
    created: 1,
    updated: 1,
  });
  expect((await imported())[0].slice(1, 3)).toEqual(['Нова', 1250.5]);
  await run('code,amount\n007,', { clear_empty: true });
  expect((await imported())[0][2]).toBeNull();
  expect(
    (
      await tenant.fails('import_records', {
        ...APPLY,
        content: 'code,title\n1,a\n1,b',
        key_fields: 'code',
      })
    ).message,
  ).toContain('same key as row 2');
  await tenant.ok('undo', { confirm: true });
  await tenant.ok('undo', { confirm: true });
  expect(await imported()).toEqual(EXPECTED);
});

test('custom fields are columns like any other', async () => {
  const args = { entity_name: 'Companies', dry_run: false, key_fields: 'name' };
  await tenant.ok('import_records', { ...args, content: 'name,city,District\nНова,Київ,Поділ' });
  expect(
    await tenant.ok('import_records', {
      ...args,
      content: '[{"name":"Нова","customFields":{"district":"Оболонь"}}]',
    }),
  ).toMatchObject({ updated: 1 });
  const id = await tenant.idOf('Companies', 'name', 'Нова');
  expect(
    (await tenant.row('Companies', id, { customFields: { district: true } })).customFields.district,
  ).toBe('Оболонь');
});

test('titles in a large table are looked up in batches', async () => {
  const names = Array.from({ length: 1600 }, (_, at) => `Фірма ${at}`);
  const made = await tenant.insert('Companies', ...names.map((name) => ({ name })));
  await tenant.ok('import_records', {
    ...APPLY,
    content: `title,company\n${names
      .slice(0, 600)
      .map((name) => `x,${name.toLowerCase()}`)
      .join('\n')}`,
  });
  expect(tenant.requests.filter(({ path }) => path.includes('data/Companies')).length).toBeLessThan(
    15,
  );
  expect((await tenant.row('Deals', 605, { company: { id: true } })).company.id).toBe(made[599]);
});

test('rows that the tenant refuses go to a rejects file, which imports once it is mended', async () => {
  const file_path = saved('фірми.csv', 'name;taxId\nA;\nB;04127700\nC;\n=D;04127701\nE;');
  const args = { entity_name: 'Companies', dry_run: false };
  const result = await tenant.ok('import_records', { ...args, file_path });
  expect(result).toMatchObject({
    created: 3,
    failed: 2,
    rejects_file: file_path.replace('.csv', '.rejects.csv'),
  });
  const text = readFileSync(result.rejects_file, 'utf8');
  expect(text).toMatch(
    /^\uFEFFname;taxId;import_error\r\nB;04127700;.*Row 3.*taxId.*\r\n'=D;04127701;.*Row 5/,
  );
  expect(
    await tenant.ok('import_records', {
      ...args,
      file_path: saved('b.csv', text.replaceAll(';0412', ';9999')),
    }),
  ).toMatchObject({ created: 2 });
  expect(await tenant.idOf('Companies', 'name', '=D')).toBeGreaterThan(0);
});

const MANY = {
  ...APPLY,
  key_fields: 'code',
  content: `code,title\n${Array.from({ length: 1200 }, (_, at) => `K${at},Row ${at}`).join('\n')}`,
};

test('after a lost reply it says how far it got, and a rerun makes no duplicates', async () => {
  const agent = await proxy.connect();
  proxy.on(/insert/, ({ forward }) => forward(), 1);
  proxy.on(/insert/, dropsReply, 1);
  expect(await agent.fails('import_records', MANY)).toMatchObject({
    code: 'outcome_unknown',
    message: expect.stringContaining('500 of 1200'),
  });
  expect(await agent.ok('import_records', MANY)).toMatchObject({ created: 200, unchanged: 1000 });
});

test('a tenant that keeps part of a refused batch gets no second try', async () => {
  proxy.on(
    /insert/,
    ({ body, forward }) => forward({ ...body, fields: body.fields.slice(0, 3) }).then(answers(400)),
    1,
  );
  expect((await (await proxy.connect()).fails('import_records', MANY)).code).toBe(
    'outcome_unknown',
  );
  expect(await imported()).toHaveLength(3);
});

test('cancelling lets the request under way finish, and says how far it got', async () => {
  const controller = new AbortController();
  proxy.on(/insert/, ({ forward }) => (controller.abort(), forward()));
  const suppa = createSuppa({ env: { ...tenant.variables(), SUPPA_BASE_URL: proxy.url } });
  await expect(
    suppa.call('import_records', MANY, { signal: controller.signal }),
  ).rejects.toMatchObject({ code: 'cancelled', message: expect.stringContaining('500 of 1200') });
  expect(await imported()).toHaveLength(500);
});

test('progress reaches the host, and the import is undone as a whole', async () => {
  const seen = [];
  await tenant.agent.call('import_records', MANY, {
    onprogress: (progress) => seen.push(progress),
  });
  expect(seen.at(-1)).toMatchObject({ progress: 2400, total: 2400 });
  expect(await tenant.ok('undo', { confirm: true })).toMatchObject({ deleted: 1200 });
  expect(await imported()).toEqual([]);
});

test('the policy judges what the file would really do', async () => {
  const args = { ...APPLY, key_fields: 'id', content: 'id,title\n1,a\n2,b' };
  const onlyCreates = await tenant.connect({ SUPPA_WRITABLE_ENTITIES: 'Deals.create' });
  expect((await onlyCreates.fails('import_records', args)).message).toContain(
    'SUPPA_WRITABLE_ENTITIES',
  );
  expect(
    (await (await tenant.connect({ SUPPA_MAX_BATCH_WRITES: '1' })).fails('import_records', args))
      .message,
  ).toContain('SUPPA_MAX_BATCH_WRITES');
  expect(tenant.writes()).toEqual([]);
  expect(await onlyCreates.ok('import_records', { ...APPLY, content: CLEAN })).toMatchObject({
    created: 2,
  });
});

test('a number reads the same in the spelling of any locale', () => {
  const locales = { 'uk-UA': 'comma', 'de-DE': 'comma', 'de-CH': 'point', 'en-US': 'point' };
  holds(
    fc.property(
      fc.integer({ min: -1e9, max: 1e9 }),
      fc.constantFrom(...Object.keys(locales)),
      (cents, locale) => {
        const spelt = (digits) =>
          (cents / 100).toLocaleString(locale, { minimumFractionDigits: digits });
        expect(readTypedNumber(spelt(2), {})).toBe(cents / 100);
        expect(readTypedNumber(spelt(0), { decimal: locales[locale] })).toBe(cents / 100);
      },
    ),
  );
  expect(['1,23,4', '1 2', '0x10', '1.2.3', ''].map((text) => readTypedNumber(text, {}))).toEqual(
    Array(5).fill(undefined),
  );
});
