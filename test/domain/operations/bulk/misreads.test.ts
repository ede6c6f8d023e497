import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { writeOds } from 'hucre/ods';
import { writeXlsx } from 'hucre/xlsx';
import readExcelFile from 'read-excel-file/node';
import writeExcelFile from 'write-excel-file/node';
import { answers, useFaultProxy } from '../../../support/fault-proxy.js';
import { useTenant } from '../../../support/harness.js';
import { saverIn } from '../../../support/imported-deals.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 5 });
const proxy = useFaultProxy(tenant);
const folder = useFolders();
const saved = saverIn(folder);
const APPLY = { entity_name: 'Deals', dry_run: false };

const planned = async (args) =>
  (await tenant.ok('import_records', { entity_name: 'Deals', ...args })).proposed_changes;
const added = (fields) =>
  tenant.rows('Deals', fields, [{ field: 'id', comparator: '>', value: 5 }]);

async function workbook(data) {
  const path = join(folder(), 'a.xlsx');
  await writeExcelFile(data).toFile(path);
  return path;
}

describe('a sheet', () => {
  test.each([
    ['code', { value: 4127700, format: '00000000' }, '04127700'],
    ['amount', { value: 12, format: '0000' }, 12],
    ['probability', { value: 1, format: '0%' }, 100],
    ['probability', { value: 0.29, format: '0%' }, 29],
    ['code', { value: 0.1 + 0.2 }, '0.3'],
    ['code', { value: 9.5 / 24, format: 'h:mm' }, '9:30'],
  ])('gives %s %j as it is shown', async (column, cell, value) => {
    const file_path = await workbook([
      ['title', column],
      ['a', cell],
    ]);
    expect((await planned({ file_path })).sample_new[0].new[column]).toBe(value);
  });

  test.each([
    [{ value: '#N/A', type: 'error' }, '#N/A'],
    [{ formula: '1+1' }, '=1+1'],
    [{ value: 0.5, style: { numFmt: '0%' } }, 'can mean 50 or 0.5'],
  ])('does not take %j for an empty cell or a plain amount', async (cell, reason) => {
    const rows = [
      ['title', 'amount'],
      ['a', null],
    ];
    const bytes = await writeXlsx({
      sheets: [{ name: 'A', rows, cells: new Map([['1,1', cell]]) }],
    });
    expect((await planned({ file_path: saved('a.xlsx', bytes) })).refusals[0].reason).toContain(
      reason,
    );
  });

  test.each([
    ['xlsx', writeXlsx, { value: '#N/A', type: 'error' }],
    ['xlsx', writeXlsx, { formula: 'A1' }],
    ['ods', writeOds, { formula: 'A1' }],
  ])('of %s writes no failed formula into a text', async (format, write, cell) => {
    const rows = [
      ['title', 'code'],
      ['a', null],
    ];
    const bytes = await write({ sheets: [{ name: 'A', rows, cells: new Map([['1,1', cell]]) }] });
    expect(await planned({ file_path: saved(`a.${format}`, bytes) })).toMatchObject({
      create: 0,
      refusals: [{ reason: expect.stringContaining("a formula's error") }],
    });
  });

  test('saved as CSV writes no error either, and a query reads one only as a text column', async () => {
    const file_path = saved('a.csv', 'title,code\na,#N/A\nb,x');
    expect(await planned({ file_path })).toMatchObject({ refusals: [{ row: 2 }] });
    const sql = 'select code from f';
    expect((await tenant.fails('query', { sql, files_json: { f: file_path } })).message).toContain(
      "a formula's error",
    );
    const files_json = { f: { file_path, text_columns: ['code'] } };
    expect(await tenant.ok('query', { sql, files_json })).toEqual([
      { code: '#N/A' },
      { code: 'x' },
    ]);
  });

  test.each([
    ['<f>A2</f>', 1],
    ['<f>""</f><v></v>', 0],
  ])('takes the text formula %s for empty only if it has that result', async (inner, refused) => {
    const { 'xl/worksheets/sheet1.xml': sheet, ...rest } = unzipSync(
      readFileSync(
        await workbook([
          ['title', 'code'],
          ['a', 'x'],
        ]),
      ),
    );
    const xml = strFromU8(sheet).replace(/<c r="B2".*?<\/c>/, `<c r="B2" t="str">${inner}</c>`);
    const bytes = zipSync({ ...rest, 'xl/worksheets/sheet1.xml': strToU8(xml) });
    expect(await planned({ file_path: saved('a.xlsx', bytes) })).toMatchObject({
      refused,
      create: 1 - refused,
    });
  });

  test('may hold the text #N/A', async () => {
    const file_path = await workbook(
      [
        ['title', 'code'],
        ['a', '#N/A'],
      ].map((row) => row.map((value) => ({ value }))),
    );
    expect((await planned({ file_path })).sample_new[0].new.code).toBe('#N/A');
  });

  test('may be stretched by a stray cell in its last row', async () => {
    const { 'xl/worksheets/sheet1.xml': sheet, ...rest } = unzipSync(
      readFileSync(await workbook([['title'], ['a']])),
    );
    const stray = '<row r="1048576"><c r="Z1048576" t="inlineStr"><is><t> </t></is></c></row>';
    const xml = strFromU8(sheet).replace('</sheetData>', `${stray}$&`);
    const bytes = zipSync({ ...rest, 'xl/worksheets/sheet1.xml': strToU8(xml) });
    expect(await planned({ file_path: saved('a.xlsx', bytes) })).toMatchObject({ create: 1 });
  });

  test('gives a merged cell to each of its rows', async () => {
    const tall = (value) => ({ value, rowSpan: 2 });
    const file_path = await workbook([
      [tall('title'), tall('code'), 'Other'],
      [null, null, 'Lower'],
      ['a', tall('K')],
      ['b', null],
      [tall('c'), tall('L')],
      [null, null],
    ]);
    await tenant.ok('import_records', { ...APPLY, file_path });
    expect(
      (await added({ title: true, code: true })).map(({ title, code }) => title + code),
    ).toEqual(['aK', 'bK', 'cL']);
  });
});

test.each([
  ['title;probability\na;1,000', 'decimal='],
  ['title;amount\na;1,234\nb;1,234.50', 'decimal='],
  ['title,amount\na,1.234\nb,"2,5"', 'decimal='],
  ['title;code\na;3,80671E+11', 'digits are lost'],
  ['title;company\na;004', 'names no record'],
  ['title;expectedClose\na;31.02.2027', 'is not a date'],
  ['title;expectedClose\na;25.01.27', 'date_order'],
  ['title;amount\na;77,0051', 'over the 2 decimal places', { key_fields: 'amount' }],
])('%j is refused', async (content, reason, options = {}) => {
  expect((await planned({ content, ...options })).refusals).toMatchObject([
    { row: 2, reason: expect.stringContaining(reason) },
  ]);
});

test('a year with its word, and text kept as a formula, are read', async () => {
  expect(
    (await planned({ content: 'title;code;expectedClose\na;="007";25.01.2027 р.' })).sample_new[0]
      .new,
  ).toEqual({ title: 'a', code: '007', expectedClose: '2027-01-25' });
});

test('a leading zero is no group of thousands', async () => {
  expect(
    (await planned({ content: 'title;amount\na;0.500', decimal: 'comma' })).sample_new[0].new
      .amount,
  ).toBe(0.5);
});

test('naming an encoding lets no wrong byte through', async () => {
  const file_path = saved('a.csv', Buffer.from('title\n\xca\xe8', 'latin1'));
  expect(
    (await tenant.fails('import_records', { ...APPLY, file_path, encoding: 'utf-8' })).message,
  ).toContain('not utf-8');
});

test.each(['code', 'amount', 'expectedClose', 'closedAt', 'stage,company,code'])(
  'a rerun by %s changes nothing',
  async (key_fields) => {
    const content =
      'title;code;amount;expectedClose;closedAt;stage;company\na;K;77,5;25.03.2031;25.03.2031 10:00;won;#2';
    await tenant.ok('import_records', { ...APPLY, content, key_fields });
    expect(await planned({ content, key_fields })).toMatchObject({ unchanged: 1 });
  },
);

test('spaces around a key make no second record', async () => {
  await tenant.insert('Deals', { title: 'a', code: 'K' }, { title: 'b', code: 'L ' });
  const file_path = await workbook([
    ['title', 'code'],
    ['a', 'K\u00A0'],
    ['b', 'L '],
  ]);
  expect(await planned({ file_path, key_fields: 'code' })).toMatchObject({ unchanged: 2 });
});

test("a stage's name is read within the row's workflow, or the task's", async () => {
  const tasks = { entity_name: 'Tasks', key_fields: 'title' };
  const content = 'title;stage;workflow\nQ1;review;Продажі\nQ2;Backlog;';
  await tenant.ok('import_records', { ...tasks, content, dry_run: false });
  expect(
    await planned({
      ...tasks,
      content: 'title;stage\nQ1;Review\nQ2;Review\nQ3;Review',
      skip_invalid: true,
    }),
  ).toMatchObject({
    unchanged: 1,
    sample_changes: [{ new: { stage: { id: 4 } } }],
    refusals: [{ row: 4, column: 'stage', reason: expect.stringContaining('Продажі') }],
  });
});

test.each(
  [['a.csv'], ['a.csv', ';'], ['a.xlsx'], ['a.jsonl']].map(([name, delimiter]) => [
    name,
    delimiter,
  ]),
)('bare values of a JSON field come back from %s %s', async (name, delimiter) => {
  const values = [5, '5', -1.5, '1,5', true, 'false', '007'];
  await tenant.insert('Deals', ...values.map((meta) => ({ title: 'a', meta })));
  const { path } = await tenant.ok('export_records', {
    entity_name: 'Deals',
    output_path: join(folder(), name),
    delimiter,
  });
  expect(await planned({ file_path: path, key_fields: 'id' })).toMatchObject({ unchanged: 12 });
});

test('rejects keep every cell, follow the ending of their path, and outlive a taken one', async () => {
  const rejects_path = join(folder(), 'r.xlsx');
  const file_path = saved('a.csv', 'title;x;x;amount\na;1;2;?');
  const run = () =>
    tenant.ok('import_records', { ...APPLY, file_path, rejects_path, skip_invalid: true });
  await run();
  expect((await readExcelFile(rejects_path))[0].data[1].slice(0, 4)).toEqual(['a', '1', '2', '?']);
  expect(readFileSync((await run()).rejects_file, 'utf8')).toContain('a;1;2;?;');
});

test('a stopped import with no keys says where in the file to go on', async () => {
  proxy.on(/insert/, ({ forward }) => forward(), 1);
  proxy.on(/insert/, answers(500));
  const content = `Звіт\n\ntitle\n${'a\n'.repeat(600)}`;
  expect(
    (await (await proxy.connect()).fails('import_records', { ...APPLY, content })).message,
  ).toContain('row 503 of the file');
});
