import { expect, test } from '@jest/globals';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { readCsv } from '../../../../src/adapters/driven/tables/csv.js';
import { Columns } from '../../../../src/domain/operations/tables/columns.js';
import { openReadings, tableIn } from '../../../../src/domain/operations/tables/open-table.js';
import { holds } from '../../../support/seeded.js';

const SLOTS = [
  ['id', 'integer', 'ID'],
  ['title', 'text', 'Назва'],
  ['code', 'text', 'Код'],
  ['amount', 'numeric', 'Сума'],
].map(([name, type, uk]) => ({
  name,
  path: [name],
  field: { name, type, title: { uk }, definition: {} },
}));

const fileOf = (name, content) => ({
  name,
  size: content.length,
  async *read() {
    yield Buffer.from(content);
  },
});

/** Text is a CSV file, and a list is the lines of a sheet. */
async function read(input, args = {}) {
  const isSheet = Array.isArray(input);
  const notes = [];
  async function* lines() {
    yield* input.map((line, at) => ({ number: at + 1, ...(line.cells ? line : { cells: line }) }));
  }
  const context = {
    note: (note) => notes.push(note),
    disk: { open: async () => (isSheet ? fileOf('a.xlsx', '') : fileOf('a.csv', input)) },
    tables: { read: async (source) => (isSheet ? [{ name: 'A', lines }] : readCsv(source)) },
  };
  const table = await tableIn(
    context,
    await openReadings(context, { file_path: 'a', ...args }),
    args,
    new Columns('X', SLOTS, {}),
  );
  const rows = [];
  for await (const row of table.records()) rows.push(row);
  const doubts = rows.filter(({ doubt }) => doubt).map(({ number }) => number);
  return { rows, notes, doubts, leftOut: table.leftOut.map(({ row }) => row) };
}

const GOODS = 'Назва;Сума\nЧай;1 000,50\nКава;499,50\n';

test.each([
  ['Разом:;1 500,00\nПДВ 20%:;300\nВсього з ПДВ:;1 800,00 грн', [4, 5, 6], []],
  ['у т.ч. ПДВ;250\nДо сплати;1500', [4, 5], []],
  ['Усього;1500\nСік;7\nУсього;7\nGrand Total;1507', [4, 6, 7], []],
  ['Київ Підсумок;1500', [4], []],
  ['Итого;1500\n\nДиректор;Іваненко\nДякуємо', [4, 6, 7], []],
  ['Разом;1500\nНапої\nСік;7', [4], [5]],
  ['\nКомірник: Іваненко', [], [5]],
  ['---;---\nСік;7', [4], []],
  ['Бухгалтер ______', [4], []],
  [';1500', [4], []],
  [';1500\nСік;7', [], [4]],
  ['Разом;900', [], [4]],
  ['Total;1490', [], [4]],
  ['Total;12\nРазом до мети;5\nДиректор;8\nПДВ;3', [], []],
  ['Сік;1500', [], []],
  ['Назва;Сума\n;грн\nСік;7', [4, 5], []],
  ['Назва;Сума\n1;2\nСік;7', [4, 5], []],
  ['```\nHope this helps', [4], [5]],
])('after the goods, %j leaves out rows %j and doubts %j', async (rest, leftOut, doubts) => {
  expect(await read(GOODS + rest)).toMatchObject({ leftOut, doubts });
});

test.each(['id;amount\n1;2\n2;4\n3;6', 'code;amount\n1;2\n2;2\n3;4'])(
  '%j is records alone',
  async (text) => {
    expect(await read(text)).toMatchObject({ leftOut: [], doubts: [], rows: { length: 3 } });
  },
);

const PAYMENTS = '05.01.2027;Оренда;-400\n06.01.2027;Аванс;900\n';
const [NAILS, PAINTS] = ['Цвяхи;10\nШурупи;20\n', 'Емаль;5\nЛак;7\n'];

test.each([
  [`День;Назва;Сума\n;На початок;50\n${PAYMENTS};За місяць;500\n;На кінець;550`, [2, 5, 6], []],
  [
    'Назва;День;Дебет;Кредит\nБуло;;;50\nЧай;05.01.2027;4;\nАванс;06.01.2027;;9\nСтало;;;55',
    [2, 5],
    [],
  ],
  [`День;Назва;Сума\n${PAYMENTS};За місяць;500`, [4], []],
  [`День;Назва;Сума\n;На початок;50\n${PAYMENTS}`, [], [2]],
  [`День;Назва;Сума\n${PAYMENTS};філія 12;`, [], [4]],
  ['Код;Назва;Сума\n;Довіз;100\nA;Папір;250\nB;Ручки;150\n;Монтаж;500\n;Нагляд;77', [], []],
  ['Код;Назва;Сума\nA;Папір;100\nB;Ручки;200\n;Стілець;300', [], [4]],
  [
    `День;Назва;Сума\n01.01.2027;Було;1000\n${PAYMENTS}07.01.2027;Чай;-35\n31.01.2027;Стало;1465`,
    [],
    [6],
  ],
  ['Назва;День;Сума\nЧай;05.01.2027;4\nСік;06.01.2027;9\nза січень;;\nОбороти;;13', [], [4, 5]],
  ['Назва;День;Сума\nЧай;05.01.2027;4\nСік;06.01.2027;9\n**Разом**;;13\nЛід;10.02.2027;', [4], [5]],
  [`Назва;Сума\n${NAILS}\n(2 rows affected)\n\x1a`, [], [5]],
  ['Назва;Код;Сума\nЧай;1;5\nСік;;\nЛід;;5', [], []],
  ['Код;Назва;Сума\nA;Чай;5\n;Сік;6\nB;Лід;', [], []],
  ['| Назва | Код |\n|:--|--:|\n| Чай | 1 |', [2], []],
  [`Назва;Сума\nКріплення;30\n${NAILS}Фарби;12\n${PAINTS}Разом;42`, [8], [2, 5]],
  [`Назва;Сума\nСклад;42\nКріплення;30\n${NAILS}Фарби;12\n${PAINTS}`, [], [2, 3, 6]],
  ['Назва;Код;Сума\nСклад;;35\nКріплення;;30\nЦвяхи;a;10\nШурупи;b;20\nЕмаль;c;5', [], [2, 3]],
  ['Назва;Сума\na;2\nb;1\nc;1\nd;2\ne;1\nf;1', [], []],
  [`Назва;Сума\nКлей;30\n${NAILS}`, [], []],
])('%j leaves out rows %j and doubts %j', async (text, leftOut, doubts) => {
  expect(await read(text)).toMatchObject({ leftOut, doubts });
  expect((await read(text, { every_row: true })).doubts).toEqual([]);
});

test('the row of an outline group is left out, above it or below, unless it is no sum', async () => {
  const [a, b] = [1, 2].map((amount) => ({ cells: ['x', amount], level: 1 }));
  const leftOutOf = async (...rows) => (await read([['title', 'amount'], ...rows])).leftOut;
  expect(await leftOutOf(['G', 3], a, b, ['H', 2], b, ['Разом', 5])).toEqual([2, 5, 7]);
  expect(await leftOutOf(a, b, ['G', 3], b, ['H', 2])).toEqual([4, 6]);
  expect(await leftOutOf(['Parent', 8], a, b)).toEqual([]);
});

test('rows of one shape are all records, whatever their amounts', async () => {
  const amount = fc.integer({ min: 100, max: 10_000_000 });
  await holds(
    fc.asyncProperty(fc.uniqueArray(amount, { maxLength: 40 }), async (amounts) => {
      const lines = amounts.map(
        (cents, at) => `0${(at % 9) + 1}.01.2027;Платіж ${at};${cents / 100}`,
      );
      const { rows, doubts } = await read(['День;Назва;Сума', ...lines].join('\n'));
      expect([rows.length, doubts]).toEqual([amounts.length, []]);
    }),
  );
});

test('a hidden row is counted or left out, and a total may skip it', async () => {
  const hidden = { cells: ['b', 5], isHidden: true, shown: { 1: '5.0' }, links: { 0: 'tel:1' } };
  const sheet = [['title', 'amount'], ['a', 1], hidden, ['c', 2], ['Total', 3]];
  expect(await read(sheet)).toMatchObject({
    leftOut: [5],
    rows: [{}, hidden, {}],
    notes: [{ text: expect.stringContaining('skip_hidden') }],
  });
  expect(await read(sheet, { skip_hidden: true })).toMatchObject({ leftOut: [3, 5], notes: [] });
});

test.each([
  [
    [
      ['Назва', 'Сума'],
      ['Назва', 'план', 'факт'],
      ['a', 1, 2],
    ],
    ['Назва', 'Сума план', 'Сума факт'],
  ],
  ['Назва;Дані;\n;Код;Сума\na;1;2', ['Назва', 'Код', 'Сума']],
  [
    [
      ['Назва', 'Код'],
      ['a', 'b', '', 'ask Ann'],
    ],
    ['Назва', 'Код', 'column C', 'column D'],
  ],
])('%j is one record under %j', async (input, keys) => {
  expect((await read(input)).rows).toMatchObject([{ keys }]);
});

test('a header may name a unit, but no scale', () => {
  const columns = new Columns('X', SLOTS, {});
  expect(
    ['Сума, грн.', 'amount (USD)', 'Сума, тис. грн', '№'].map(
      (name) => columns.match([name], [])[0]?.name,
    ),
  ).toEqual(['amount', 'amount', undefined, undefined]);
  expect([...columns.ignored.values()].join()).not.toContain('nearest');
});

test('quotes in a name, spaces and a replacement character are read as meant', async () => {
  const { rows } = await read('title;code\n"Явір" ПП ; "a;b" \n" c ";\uFFFD \nd;"e\nf; g"');
  expect(rows.map(({ cells }) => cells)).toEqual([
    ['"Явір" ПП', 'a;b'],
    [' c ', '\uFFFD'],
    ['d', 'e\nf; g'],
  ]);
});

test.each(
  [
    ['title,code\na,1\n"Oak,2\nPipe 3",4', 'Row 3 opens a quote'],
    ['title,code\r\n"Oak,2\r\n"Elm" Ltd,4\r\n', 'Row 2 opens a quote'],
    [Buffer.from(`title\n${'abc\n'.repeat(20_000)}\xca\xe8\n`, 'latin1'), 'is not utf-8 text'],
    [Buffer.from('title\na', 'utf16le'), 'not utf-8 text'],
    [Buffer.concat([Buffer.from('title\na\n'), Buffer.from('b\n', 'utf16le')]), 'utf-8 text'],
  ].map(([input, message]) => [message, input]),
)('a file is refused with "%s"', async (message, input) => {
  await expect(read(input)).rejects.toThrow(message);
});

test('values come back as a spreadsheet wrote them', async () => {
  const value = fc.string({ unit: fc.constantFrom('a', ' ', '"', ',', '\n') });
  await holds(
    fc.asyncProperty(fc.array(fc.tuple(value, value)), async (rows) => {
      const text = stringify(rows, { record_delimiter: 'windows', quoted_match: /^\s|\s$|\n/ });
      const found = [];
      const [reading] = readCsv({ format: 'csv', file: fileOf('a.csv', text), delimiter: ',' });
      for await (const { cells } of reading.lines()) found.push(cells);
      expect(found).toEqual(rows);
    }),
  );
});
