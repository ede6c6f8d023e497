import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import writeExcelFile from 'write-excel-file/node';
import { readTypedNumber } from '../../../../src/domain/operations/tables/typed-numbers.js';
import { useTenant } from '../../../support/harness.js';
import { CLEAN, EXPECTED, HEADER, importedInto, saverIn } from '../../../support/imported-deals.js';
import { useFolders } from '../../../support/programs.js';
import { holds } from '../../../support/seeded.js';

const tenant = useTenant({ rows: 5 });
const folder = useFolders();
const saved = saverIn(folder);
const imported = () => importedInto(tenant);
const DEALS = { entity_name: 'Deals' };
const APPLY = { ...DEALS, dry_run: false };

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
  ['amount', '12 кг', 'decimal such as'],
  ['probability', '500', 'maximum of 100'],
  ['company', 'Twin', 'as in #'],
  ['company', 'Дніпро', 'names no record'],
  ['company', 'Stranger (#1)', 'names no record'],
  ['stage', 'maybe', 'Use one of'],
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
      create: 0,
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
    ['a.xlsx', 'title\na', 'it is text'],
    ['a.xls', '<html><table>', 'a web page'],
    ['a.xlsb', 'x', 'no format'],
    ['a.jsonl', '{"title":"a"}\n{"title":', 'Row 2 is not valid JSON'],
  ].map(([name, content, cause]) => [cause, name, content]),
)('a file is refused with "%s"', async (cause, name, content) => {
  expect(
    (await tenant.fails('import_records', { ...APPLY, file_path: saved(name, content) })).message,
  ).toContain(cause);
  expect(tenant.writes()).toEqual([]);
});

test('a column that matches nothing is reported, in the dry run and after', async () => {
  const args = { ...DEALS, content: 'title,cod,createdAt\na,b,2027-01-01' };
  const ignored_columns = {
    cod: expect.stringContaining('"code"'),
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
