import { beforeEach, expect, test } from '@jest/globals';
import { suppaCommand } from '../../../support/command.js';
import { useTenant } from '../../../support/harness.js';
import { saverIn } from '../../../support/imported-deals.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 1 });
const folder = useFolders();
const saved = saverIn(folder);
const BOOK = { entity_name: 'Book' };

beforeEach(() =>
  tenant.ok('create_entity', {
    name: 'Book',
    title: 'Book',
    fields_json: [
      { name: 'title', type: 'text', title: 'Опис' },
      { name: 'sum', type: 'numeric', title: 'Сума' },
      { name: 'at', type: 'datetime', title: 'Дата і час' },
      { name: 'done', type: 'boolean' },
      { name: 'marks', type: 'multi-enum', values: ['a', 'b', { value: 'c', title: 'Big, red' }] },
      { name: 'firm', type: 'many-to-one', target: 'Companies' },
    ],
  }),
);

async function imported(content, more = {}) {
  await tenant.applied('import_records', { ...BOOK, content, dry_run: false, ...more });
  const fields = {
    title: true,
    sum: true,
    at: true,
    done: true,
    marks: { value: true },
    firm: { name: true },
  };
  return (await tenant.rows('Book', fields)).map((row) => ({
    ...row,
    marks: row.marks
      .map(({ value }) => value)
      .sort()
      .join(''),
    firm: row.firm?.name,
  }));
}

test.each([
  [
    'sum',
    ['7.50-', '$(3.20)', '+ $2,400.00', '(5) $', '– 8', '1 200.5 $-', '—', '-'],
    [-7.5, -3.2, 2400, -5, -8, -1200.5, null, null],
  ],
  ['done', ['checked', '✔️', 'unchecked', '—'], [true, true, false, false]],
  [
    'marks',
    ['["b","a"]', "['a']", '[]', '"Big, red",a', 'a (sky), b (red_dark)', '–'],
    ['ab', 'a', '', 'ac', 'ab', ''],
  ],
  ['firm', ['Northwind Traders (https://www.notion.so/N-1a2b?pvs=21)'], ['Northwind Traders']],
])('%s is read from %j', async (field, cells, values) => {
  const lines = cells.map((cell) => `x\t"${cell.replaceAll('"', '""')}"`);
  const rows = await imported([`title\t${field}`, ...lines].join('\n'), { every_row: true });
  expect(rows.map((row) => row[field])).toEqual(values);
});

test('what stands in brackets after a name is otherwise a part of it', async () => {
  await expect(imported('title,firm\nx,Northwind Traders (Lviv)')).rejects.toThrow(
    'names no record',
  );
});

test('repeated columns are one list, and look-alike letters name their field', async () => {
  expect(
    await imported(
      'Oпиc,Дата i час,"Сума, (UAH)",Marks,Marks\nx,01.02.2027 10:00,5,,b\ny,,6,a,b\nz,,7,a,',
    ),
  ).toMatchObject([
    { title: 'x', at: '2027-02-01T08:00:00.000Z', sum: 5, marks: 'b' },
    { marks: 'ab' },
    { marks: 'a' },
  ]);
});

test('a column is named by its letter, with or without a header', async () => {
  const content = '02.02.2027;Чай;-1,50\n03.02.2027;Сік;2,00';
  for (const mapping_json of [undefined, { '02.02.2027': 'at', Чай: 'title' }])
    expect(await tenant.fails('import_records', { ...BOOK, content, mapping_json })).toMatchObject({
      message: expect.stringContaining('no header'),
      next: expect.stringContaining('header_row=0'),
    });
  await imported(content, { header_row: 0, mapping_json: { A: 'at', b: 'title', C: 'sum' } });
  expect(await imported('Опис,Сума,Сума\nЛід,1,2', { mapping_json: { B: null } })).toMatchObject([
    { title: 'Чай', sum: -1.5 },
    { title: 'Сік', sum: 2 },
    { title: 'Лід', sum: 2 },
  ]);
});

test('debit and credit are one signed amount, as the error advises', async () => {
  const content = 'Опис;Дебет;Кредит\nЧай;1,50;\nАванс;0,00;20,00';
  const { next } = await tenant.fails('import_records', { ...BOOK, content });
  expect(await imported(content, { mapping_json: /\{.*\}/.exec(next)[0] })).toMatchObject([
    { sum: -1.5 },
    { sum: 20 },
  ]);
});

test("a Markdown table's cell may hold a bar", async () => {
  expect(await imported('| title | sum |\n|---|---|\n| A \\| B | 5 |')).toMatchObject([
    { title: 'A | B', sum: 5 },
  ]);
});

test('amounts and dates with no field stop the import, with a mapping that works', async () => {
  const content =
    '№;Коли;Опис;Рахунок;Сума в валюті картки;Залишок\n1;02.02.2027;Чай;26001234567890;-1,50;98,50';
  const { message, next } = await tenant.fails('import_records', { ...BOOK, content });
  const mapping_json = JSON.parse(/\{.*\}/.exec(next)[0]);
  expect([message, mapping_json]).toEqual([
    expect.stringContaining('no column fills sum, at'),
    { Коли: 'at', 'Сума в валюті картки': 'sum', Залишок: null },
  ]);
  expect(await imported(content, { mapping_json })).toMatchObject([{ sum: -1.5 }]);
});

test.each([
  ['a.json', '[]'],
  ['a.json', '{"total": 0, "data": []}'],
  ['a.jsonl', ''],
  ['a.csv', 'title,sum\r\n'],
])('%s with %j is a success with nothing done', async (name, content) => {
  const args = { ...BOOK, file_path: saved(name, content), key_fields: 'title', dry_run: false };
  expect(await tenant.ok('import_records', args)).toEqual({
    created: 0,
    updated: 0,
    unchanged: 0,
    failed: 0,
  });
});

test.each(
  [
    ['{"data": [{"title": "a"}], "next": ', 'cut short'],
    ['[{"title": "a"} {"title": "b"}]', 'not valid JSON at position 16'],
    ['[{"title": "a"},]', 'not valid JSON'],
    [`[${'{},'.repeat(200_001)}{}]`, 'over 200000 rows'],
    [`[{"title": [${'[],'.repeat(500_001)}[]]}]`, 'objects and lists'],
  ].map(([content, cause]) => [cause, content]),
)('JSON is refused with "%s"', async (cause, content) => {
  const args = { ...BOOK, file_path: saved('a.json', content), dry_run: false };
  expect((await tenant.fails('import_records', args)).message).toContain(cause);
});

test.each([
  ['title\r\nЧай\r\n'],
  ['[{"title": "Чай"}]'],
  [Buffer.from('\uFEFF{"title": "Чай"}\r\n', 'utf16le')],
])('the command reads %j from stdin', async (input) => {
  const { code } = await suppaCommand(['import-records', 'Book', '-', '--confirm'], {
    env: tenant.variables(),
    cwd: folder(),
    input,
  });
  expect([code, await tenant.rows('Book', { title: true })]).toMatchObject([0, [{ title: 'Чай' }]]);
});
