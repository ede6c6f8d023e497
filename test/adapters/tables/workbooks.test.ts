import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { writeXlsx } from 'hucre/xlsx';
import { tables } from '../../../src/adapters/driven/tables/tables.js';

const SHEET = 'xl/worksheets/sheet1.xml';
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

async function sheetsOf(bytes) {
  async function* read() {
    yield bytes;
  }
  const file = { name: 'a.xlsx', size: bytes.length, read };
  const sheets = [];
  for (const reading of await tables.read({ format: 'workbook', file })) {
    const lines = [];
    for await (const line of reading.lines()) lines.push(line);
    sheets.push(lines);
  }
  return sheets;
}
const linesOf = async (bytes) => (await sheetsOf(await bytes))[0];
const book = (sheet, options = {}) => writeXlsx({ sheets: [{ name: 'A', ...sheet }], ...options });
const oneCell = (cell, options = {}) =>
  book({ rows: [[cell.value]], cells: new Map([['0,0', cell]]) }, options);

async function edited(bytes, edits: Record<string, (xml: string) => string>) {
  const parts = unzipSync(await bytes);
  for (const [name, edit] of Object.entries(edits))
    parts[name] = strToU8(edit(strFromU8(parts[name] ?? new Uint8Array())));
  return zipSync(parts);
}
const withRows = (rows) =>
  edited(book({ rows: [['a']] }), { [SHEET]: (xml) => xml.replace('</sheetData>', `${rows}$&`) });

describe('a cell', () => {
  test.each([
    [671234567, '\\(000\\)\\ 000\\-00\\-00', 671234567, '(067) 123-45-67'],
    [42, '"Акт-"00000', 42, 'Акт-00042'],
    [2.5, '0.00', 2.5, '2.50'],
    [-1250, '#,##0.00_);[Red]\\(#,##0.00\\)', -1250, '(1,250.00)'],
    [0.125, '0%', '12.5%', '13%'],
    [7, '000', '007', undefined],
    [7, '0', 7, undefined],
    [7, ';;;', 7, undefined],
    [380671234567, 'General', 380671234567, undefined],
    [380671234567, '@', 380671234567, undefined],
    [380671234567, '0.00E+00', 380671234567, undefined],
    [2.25, '[h]:mm', '54:00', undefined],
    [100.5, '[h]:mm:ss', '2412:00', '2412:00:00'],
    [9.5 / 24, 'h:mm AM/PM', '09:30', '9:30 AM'],
    [46412, 'dd.mm.yyyy', '2027-01-25', '25.01.2027'],
    [46412, 'm/d/yyyy', '2027-01-25', undefined],
    [46412.395833, 'yyyy-mm-dd hh:mm:ss', '2027-01-25T09:30:00', '2027-01-25 09:30:00'],
    [-400, 'dd.mm.yyyy', -400, undefined],
  ])('%d in the format %s is %j, shown as %j', async (value, numFmt, typed, shown) => {
    const [line] = await linesOf(oneCell({ value, style: { numFmt } }));
    expect([line.cells, line.shown?.[0]]).toEqual([[typed], shown]);
  });

  test.each([
    [1.5, '[h]:mm', '36:00', undefined],
    [0.5, 'hh:mm', '12:00', undefined],
    [44950, 'dd.mm.yyyy', '2027-01-25', '25.01.2027'],
  ])('%d in the format %s counts from 1904 if told to', async (value, numFmt, typed, shown) => {
    const [line] = await linesOf(oneCell({ value, style: { numFmt } }, { dateSystem: '1904' }));
    expect([line.cells, line.shown?.[0]]).toEqual([[typed], shown]);
  });

  test('keeps plain text that stands before formatted text', async () => {
    const text = '<t xml:space="preserve">Не </t><r><rPr><b/></rPr><t>платити</t></r>';
    const inline = `<row r="2"><c r="A2" t="inlineStr"><is>${text}</is></c></row>`;
    const lines = await linesOf(
      edited(withRows(inline), { 'xl/sharedStrings.xml': (xml) => xml.replace('<t>a</t>', text) }),
    );
    expect(lines.map(({ cells }) => cells)).toEqual([['Не платити'], ['Не платити']]);
  });

  test.each([
    [
      { hyperlink: { target: 'https://a.example/?b=1&c=2', tooltip: 'Open' } },
      'https://a.example/?b=1&c=2',
    ],
    [{ hyperlink: { target: '', location: 'A!B2' } }, undefined],
    [{ formula: 'HYPERLINK("https://a.example","a")', formulaResult: 'a' }, 'https://a.example'],
    [{ formula: 'HYPERLINK("https://a.example/"&B1,"a")', formulaResult: 'a' }, undefined],
  ])('with %j links to %s', async (cell, link) => {
    const [line] = await linesOf(oneCell({ value: 'a', ...cell }));
    expect([line.cells, line.links?.[0]]).toEqual([['a'], link]);
  });

  test('has the link of its range, with the place on the page', async () => {
    const cells = new Map([['0,0', { value: 'a', hyperlink: { target: 'https://a.example/' } }]]);
    const bytes = edited(book({ rows: [['a'], ['b'], ['c']], cells }), {
      [SHEET]: (xml) => xml.replace('<hyperlink ref="A1"', '<hyperlink ref="A1:A2" location="top"'),
    });
    const link = { 0: 'https://a.example/#top' };
    expect((await linesOf(bytes)).map(({ links }) => links)).toEqual([link, link, undefined]);
  });
});

test('a hidden row is marked', async () => {
  const bytes = book({ rows: [[1], [2], [3]], rowDefs: new Map([[1, { hidden: true }]]) });
  expect((await linesOf(bytes)).map(({ isHidden }) => isHidden)).toEqual([
    undefined,
    true,
    undefined,
  ]);
});

test('a chart sheet is an empty one', async () => {
  const chart = `<Relationship Id="c" Type="${RELATIONS}/chartsheet" Target="chartsheets/sheet1.xml"/>`;
  const bytes = await edited(book({ rows: [['a']] }), {
    'xl/workbook.xml': (xml) => xml.replace('<sheets>', '$&<sheet name="C" sheetId="9" r:id="c"/>'),
    'xl/_rels/workbook.xml.rels': (xml) => xml.replace('</Relationships>', `${chart}$&`),
    'xl/chartsheets/sheet1.xml': () => '<chartsheet><sheetPr/></chartsheet>',
  });
  expect(await sheetsOf(bytes)).toEqual([[], [{ number: 1, cells: ['a'] }]]);
});

describe('a sheet is never cut short', () => {
  const far = '<row r="300000"><c r="A300000"><v>5</v></c></row>';

  test('by a formatted cell far away', async () => {
    const lines = await linesOf(withRows(`${far}<row r="300001"><c r="ZZ300001" s="0"/></row>`));
    expect(lines.map(({ cells }) => cells)).toEqual([['a'], [5]]);
  });

  test('by values too far apart to hold', async () => {
    const wide = '<row><c r="XFD1"><v>5</v></c></row>'.repeat(1300);
    await expect(linesOf(withRows(wide))).rejects.toThrow('spans over');
  });

  test('by a break in the file', async () => {
    const bytes = edited(book({ rows: [[1], [2]] }), {
      [SHEET]: (xml) => xml.split('<row r="2"')[0],
    });
    await expect(linesOf(bytes)).rejects.toThrow('is cut short');
  });
});

test('parts are found in any letter case, and text that is missing is an error', async () => {
  const { 'xl/sharedStrings.xml': strings, ...rest } = unzipSync(await book({ rows: [['a']] }));
  expect(await linesOf(zipSync({ ...rest, 'xl/SharedStrings.xml': strings }))).toMatchObject([
    { cells: ['a'] },
  ]);
  await expect(linesOf(zipSync(rest))).rejects.toThrow('text of its cells is missing');
});

describe('a workbook that LibreOffice saved', () => {
  const sample = (ending) => sheetsOf(readFileSync(`test/adapters/tables/samples/goods.${ending}`));

  test.each(['xlsx', 'ods'])('as %s has its values, formats, groups and links', async (ending) => {
    const [goods, empty] = await sample(ending);
    expect([goods, empty]).toMatchObject([
      [
        { number: 1, cells: ['Назва', 'Код', 'Сума', 'Дата', 'Знижка'] },
        { cells: ['Кріплення', '', 30.5] },
        { cells: ['Цвяхи', '007', 10, '2027-01-25', '20%'], level: 1 },
        {
          cells: ['Шурупи  5 мм', 'A-2', 20.5, '2027-01-26T09:30:00'],
          level: 1,
          isHidden: true,
          links: { 0: 'https://a.example/s' },
        },
        { number: 5, cells: ['Фарба\nбіла', 'A-2', 5] },
      ],
      [],
    ]);
  });

  test('as xls has its values and dates', async () => {
    expect((await sample('xls'))[0].slice(2).map(({ cells }) => cells)).toEqual([
      ['Цвяхи', 7, 10, '2027-01-25', 0.2],
      ['Шурупи  5 мм', 'A-2', 20.5, '2027-01-26T09:30:00'],
      ['Фарба\nбіла', 'A-2', 5],
    ]);
  });
});
