import { describe, expect, test } from '@jest/globals';
import Big from 'big.js';
import { strFromU8, unzipSync } from 'fflate';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copiedFormula } from '../../../../src/adapters/driven/documents/sheet-references.js';
import { amountInWords } from '../../../../src/domain/operations/documents/templates/amount-in-words.js';
import { docx, paragraph, relations, wordTable, zipOf } from '../../../support/documents.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 30 });
const folder = useFolders();
const DEAL = { entity_name: 'Deals', record_ids: '3' };
const [INVOICE, ACT] = ['invoice.docx', 'act.xlsx'].map((name) => `examples/templates/${name}`);

function templateOf(...given) {
  const path = join(folder(), 'template.docx');
  writeFileSync(path, docx(...given));
  return path;
}

async function filled(template, args = {}) {
  const agent = await tenant.connect({ SUPPA_LANG: 'uk' });
  const { paths, empty } = await agent.ok('fill_template', {
    template,
    ...DEAL,
    output_path: folder(),
    ...args,
  });
  const text = await agent.ok('read_file', { file_path: paths[0] });
  return { text: text.replaceAll('\u00A0', ' '), empty, parts: unzipSync(readFileSync(paths[0])) };
}

test('the example invoice has its rows, totals and amount in words', async () => {
  const { text, empty } = await filled(INVOICE);
  expect(text).toContain('від 20 січня 2027 р.');
  expect(text).toContain(
    '| 1 | Licence | 15 | 120,00 | 1 800,00 |\n| 2 | Support | 12 | 45,50 | 546,00 |',
  );
  expect(text).toContain("Дві тисячі вісімсот п'ятнадцять гривень 20 копійок");
  expect([text.includes('ПДВ 20%: 469,20'), empty]).toEqual([true, {}]);
});

test("in the example act, formulas, merges and the print area follow the rows, and a record's text is no formula", async () => {
  await tenant.insert('DealsItems', { owner: { id: 3 }, product: '=1+1', quantity: 1, price: 2 });
  const { text, parts } = await filled(ACT);
  const sheet = strFromU8(parts['xl/worksheets/sheet1.xml']);
  expect(text).toContain('| 9 | 3 | =1+1 | 1 | 2.00 | =ROUND(C9*D9,2) |');
  expect(sheet.match(/(?<=<f>)[^<]*/g).slice(3)).toEqual([
    'SUM(E7:E9)',
    'ROUND(E10*0.2,2)',
    'E10+E11',
  ]);
  expect(sheet).toMatch(/ref="A14:E14".*Акт № 003/s);
  expect(strFromU8(parts['xl/workbook.xml'])).toContain('$A$1:$E$17');
});

test('a placeholder may be split into runs or stand in a header, and its value stays text', async () => {
  await tenant.raw('data/Deals/update/3', { fields: { title: '</w:t> & {code}', notes: null } });
  const body = [
    paragraph(['{ti', 'tle} / {company.', 'name}']),
    paragraph('{stage}|{notes}|{notes | or:—}'),
    wordTable(['{#items}{$row}', '{code}{/items}']),
  ];
  const { text, empty } = await filled(
    templateOf(body.join(''), { header: paragraph('{amount | vat_inside:20} з {amount}') }),
  );
  const { amount, stage } = await tenant.row('Deals', 3, { amount: true, stage: { title: true } });
  const money = (number) =>
    new Intl.NumberFormat('uk', { minimumFractionDigits: 2, maximumFractionDigits: 2 })
      .format(number)
      .replace('\u00A0', ' ');
  expect(text.trim().split('\n\n')).toEqual([
    '</w:t> & {code} / Northwind Traders',
    `${stage.title.uk}||—`,
    '| 1 | 003 |\n| - | - |\n| 2 | 003 |',
    `[Page header]\n${money(amount / 6)} з ${money(amount)}`,
  ]);
  expect(empty).toEqual({ '{notes}': 'in record 3' });
});

test.each([
  ['{titel}', '"title"'],
  ['{company.nmae}', '"name"'],
  ['{amount | wrods}', '"words"'],
  ['{title | money}', 'needs a number'],
  ['{amount | minus:10%}', 'neither a number'],
  ['{#items}', 'unclosed'],
  ['{@title}', 'no field'],
  ['{constructor.name}', 'no field'],
])('%s is an error before anything is made', async (tag, said) => {
  const output_path = folder();
  const { message } = await tenant.fails('fill_template', {
    template: templateOf(paragraph(tag)),
    ...DEAL,
    output_path,
  });
  expect([message, readdirSync(output_path)]).toEqual([expect.stringContaining(said), []]);
});

describe('a workbook', () => {
  function workbookOf(...rows) {
    const cell = (text, at) =>
      text.startsWith('=')
        ? `<c r="${at}"><f>${text.slice(1)}</f></c>`
        : `<c r="${at}" s="${Number(text.includes('Close'))}" t="inlineStr"><is><t>${text}</t></is></c>`;
    const data = rows.map(
      (row, y) =>
        `<row r="${y + 1}">${row.map((text, x) => cell(text, 'ABC'[x] + (y + 1))).join('')}</row>`,
    );
    const path = join(folder(), 'template.xlsx');
    writeFileSync(
      path,
      zipOf({
        '_rels/.rels': relations(['officeDocument', 'xl/workbook.xml']),
        'xl/workbook.xml':
          '<workbook xmlns:r="r"><sheets><sheet name="A" r:id="rId1"/></sheets></workbook>',
        'xl/_rels/workbook.xml.rels': relations(['worksheet', 'worksheets/sheet1.xml']),
        'xl/styles.xml':
          '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
        'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${data.join('')}</sheetData></worksheet>`,
      }),
    );
    return path;
  }

  test('totals one cell over all its copies, carries a balance down, and gets dates', async () => {
    const { expectedClose } = await tenant.row('Deals', 3, { expectedClose: true });
    const { parts, text } = await filled(
      workbookOf(
        ['{expectedClose}', '{expectedClose | date:DD.mm.YYYY}'],
        ['{#items}{price}{/items}', '=B1+A2'],
        ['=SUM(A2)', '=SUM(A2:A1048576)'],
      ),
    );
    const sheet = strFromU8(parts['xl/worksheets/sheet1.xml']);
    expect(sheet.match(/(?<=<f>)[^<]*/g)).toEqual([
      'B1+A2',
      'B2+A3',
      'SUM(A2:A3)',
      'SUM(A2:A1048576)',
    ]);
    expect(sheet).toContain(`<v>${Date.parse(expectedClose) / 86_400_000 + 25_569}</v>`);
    expect(text).toContain(expectedClose.split('-').reverse().join('.'));
  });

  test.each([
    [[['{#isKey}Key{/isKey}']], 'names no list'],
    [[['{#items}{price}{/items}'], ['=A1*2']], 'write SUM(A1)'],
    [[['{title}', '="No {code}"']], 'a cell of its own'],
  ])('%j is refused', async (rows, said) => {
    expect(
      (
        await tenant.fails('fill_template', {
          template: workbookOf(...rows),
          ...DEAL,
          output_path: folder(),
        })
      ).message,
    ).toContain(said);
  });
});

test('a hidden entity cannot be used', async () => {
  const agent = await tenant.connect({ SUPPA_DENIED_ENTITIES: 'Companies' });
  expect(
    (await agent.fails('fill_template', { template: INVOICE, ...DEAL, output_path: folder() }))
      .code,
  ).toBe('refused_by_policy');
});

test('many records give a ZIP, in as many requests as one record', async () => {
  async function fill(record_ids) {
    tenant.requests.length = 0;
    const { paths } = await tenant.ok('fill_template', {
      template: INVOICE,
      ...DEAL,
      record_ids,
      output_path: join(folder(), 'all.zip'),
    });
    return [
      Object.keys(unzipSync(readFileSync(paths[0]))),
      tenant.requests.filter(({ path }) => /data/.test(path)).length,
    ];
  }
  const [[, few], [names, many]] = [await fill('1'), await fill('1,2,3,4')];
  expect([names, many]).toEqual([[1, 2, 3, 4].map((id) => `invoice-${id}.docx`), few]);
});

test('an attached template is filled and attached to each record, as one change', async () => {
  const field_name = 'attachments';
  const { id } = await tenant.ok('attach_file_to_record', {
    entity_name: 'Deals',
    record_id: 9,
    field_name,
    file_path: INVOICE,
  });
  const { attached } = await tenant.applied('attach_filled_template', {
    template: String(id),
    ...DEAL,
    record_ids: '2,3',
    field_name,
  });
  expect(await tenant.ok('read_file', { file_id: attached[1].file.id })).toContain('№ 003');
  await tenant.applied('undo', { confirm: true });
  expect((await tenant.row('Deals', 2, { attachments: { id: true } })).attachments).toEqual([]);
});

test.each([
  ['2021.05', 'uk', 'UAH', 'дві тисячі двадцять одна гривня 05 копійок'],
  ['1000002.01', 'uk', 'UAH', 'один мільйон дві гривні 01 копійка'],
  ['11.995', 'uk', 'UAH', 'дванадцять гривень 00 копійок'],
  ['-2.22', 'uk', 'USD', 'мінус два долари США 22 центи'],
  ['21.01', 'en', 'EUR', 'twenty-one euros 01 cent'],
])('%s in words (%s, %s)', (amount, language, currency, words) => {
  expect(amountInWords(Big(amount), language, currency)).toBe(words);
});

test('a copied formula keeps its fixed references, texts and functions', () => {
  expect(copiedFormula(`LOG10(A1)+$B$1+'Q1 2'!Z$2&"A1"`, 'C1', 'D3')).toBe(
    `LOG10(B3)+$B$1+'Q1 2'!AA$2&"A1"`,
  );
});
