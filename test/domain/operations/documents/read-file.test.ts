import { PhotonImage } from '@cf-wasm/photon/node';
import { expect, test } from '@jest/globals';
import { imageSize } from 'image-size';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { documentThreads } from '../../../../src/adapters/driven/documents/document-thread.js';
import { DOCUMENT_LIMITS } from '../../../../src/domain/ports/documents.js';
import { docx, paragraph, pdf, relations, wordTable, zipOf } from '../../../support/documents.js';
import { useTenant } from '../../../support/harness.js';
import { useFolders } from '../../../support/programs.js';

const tenant = useTenant({ rows: 5 });
const folder = useFolders();

function saved(name, content) {
  const file_path = join(folder(), name);
  writeFileSync(file_path, content);
  return { file_path };
}
const read = (name, content, args = {}) =>
  tenant.call('read_file', { ...saved(name, content), ...args });
const imagesIn = ({ content }) =>
  content.filter(({ type }) => type === 'image').map(({ data }) => Buffer.from(data, 'base64'));

const ESTIMATE = pdf([
  [
    [50, 800, 'Estimate', 18],
    [50, 770, 'The prices below hold until the end of the month.'],
    ...[
      [50, 740, 'Item'],
      [200, 740, 'Qty'],
      [280, 740, 'Sum'],
    ],
    ...[
      [50, 725, 'Cable'],
      [250, 725, '10'],
      [275, 725, '1 250,50'],
    ],
    ...[
      [50, 710, 'Delivery'],
      [283, 710, '300,00'],
    ],
  ],
  [
    [50, 800, 'Payment is due'],
    [50, 788, 'within ten days.'],
    [50, 700, '[Page 9 of 9]'],
  ],
]);

test("a PDF keeps its headings and pages, and a table's cells stay apart and in their columns", async () => {
  const { text, notes } = await read('estimate.pdf', ESTIMATE);
  expect(text).toContain('[Page 1 of 2]\n# Estimate');
  expect(text).toContain(
    '| Item | Qty | Sum |\n| - | - | - |\n| Cable | 10 | 1 250,50 |\n| Delivery |  | 300,00 |',
  );
  expect(text).toContain('\\[Page 9 of 9]');
  expect(notes).toContain('is data');
});

test('amounts at the right of their cells stay under headings at the left, also on the next page', async () => {
  const row = (y, date, debit, credit) => [
    [50, y, date],
    ...(debit ? [[245, y, debit]] : []),
    ...(credit ? [[365, y, credit]] : []),
  ];
  const first = [
    [50, 800, 'Date'],
    [160, 800, 'Debit'],
    [280, 800, 'Credit'],
    ...row(785, '01.02', '10,00'),
    ...row(770, '02.02', '', '20,00'),
  ];
  const { text } = await read(
    'bank.pdf',
    pdf([first, [...row(800, '03.02', '', '30,00'), ...row(785, '04.02', '', '40,00')]]),
  );
  expect(text).toContain(
    '| Date | Debit | Credit |\n| - | - | - |\n| 01.02 | 10,00 |  |\n| 02.02 |  | 20,00 |',
  );
  expect(text).toContain('| Date | Debit | Credit |\n| - | - | - |\n| 03.02 |  | 30,00 |');
});

test('struck and raised digits do not run into their neighbours', async () => {
  const run = (text, look = '') => `<w:r><w:rPr>${look}</w:rPr><w:t>${text}</w:t></w:r>`;
  const minus = '<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>';
  const body = `<w:p>${run('100', '<w:strike/>')}${minus}${run('80')}${run('50', '<w:vertAlign w:val="superscript"/>')}</w:p>`;
  expect((await read('a.docx', docx(body))).text).toBe('~~100~~−80<sup>50</sup>\n');
});

test('pages chooses a part, and find gives the passage, even over the end of a line', async () => {
  const file = saved('estimate.pdf', ESTIMATE);
  expect(await tenant.ok('read_file', { ...file, pages: '2' })).not.toContain('Cable');
  expect(await tenant.ok('read_file', { ...file, find: 'DUE within' })).toBe(
    '[Page 2 of 2]\nPayment is due\nwithin ten days.\n',
  );
  expect((await tenant.fails('read_file', { ...file, pages: '3' })).message).toContain('2 pages');
});

test('a scan says that it has no text, and comes as an image', async () => {
  const answer = await read(
    'scan.pdf',
    pdf(['q 595 0 0 842 0 0 cm BI /W 2 /H 2 /CS /G /BPC 8 /F /AHx ID 00FFFF00> EI Q']),
  );
  expect([answer.notes, imagesIn(answer).map((image) => imageSize(image).type)]).toEqual([
    expect.stringContaining('Page 1 has no text'),
    ['jpg'],
  ]);
});

test('a large picture comes back small enough for a host', async () => {
  const png = new PhotonImage(randomBytes(2000 * 400 * 4), 2000, 400).get_bytes();
  const [image] = imagesIn(await read('photo.png', png));
  expect([png.length > 3e6, image.length < 750_000, imageSize(image).width]).toEqual([
    true,
    true,
    1568,
  ]);
});

test('a photo is turned upright, with its tones', async () => {
  const pixels = Uint8Array.from({ length: 64 * 32 * 4 }, (_byte, at) =>
    at % 4 === 3 ? 255 : at < 64 * 16 * 4 ? 0 : 128,
  );
  const jpeg = new PhotonImage(pixels, 64, 32).get_bytes_jpeg(100);
  const lyingOnItsSide = Buffer.from(
    'ffd8ffe100224578696600004d4d002a00000008000101120003000000010006000000000000',
    'hex',
  );
  const [shown] = imagesIn(
    await read('photo.jpg', Buffer.concat([lyingOnItsSide, jpeg.subarray(2)])),
  );
  const image = PhotonImage.new_from_byteslice(shown);
  expect([image.get_width(), ...[0, 31].map((x) => image.get_raw_pixels()[x * 4])]).toEqual([
    32, 128, 0,
  ]);
});

test("a contract keeps its clauses' numbers, tables and header, and drops deleted text", async () => {
  const level = (at, text) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:lvlText w:val="${text}"/></w:lvl>`;
  const clause = (at, text) =>
    paragraph(text, `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="1"/></w:numPr>`);
  const body = [
    paragraph('Договір', '<w:pStyle w:val="1"/>'),
    ...[clause(0, 'Предмет'), clause(1, 'Роботи'), clause(0, 'Ціна'), clause(1, 'Аванс')],
    '<w:p><w:del><w:r><w:delText>100</w:delText></w:r></w:del><w:ins><w:r><w:t>200</w:t></w:r></w:ins></w:p>',
    wordTable(['Етап', 'Сума'], ['A | B', '5']),
  ];
  const file = docx(body.join(''), {
    header: paragraph('ТОВ Схід'),
    styles: '<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>',
    numbering: `<w:abstractNum w:abstractNumId="0">${level(0, '%1.')}${level(1, '%1.%2.')}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
  });
  expect((await read('договір.docx', file)).text.trim().split('\n\n')).toEqual([
    ...['# Договір', '1. Предмет', '1.1. Роботи', '2. Ціна', '2.1. Аванс', '200'],
    '| Етап | Сума |\n| - | - |\n| A \\| B | 5 |',
    '[Page header]\nТОВ Схід',
  ]);
});

test('an external entity is not followed', async () => {
  const prolog = `<!DOCTYPE d [<!ENTITY e SYSTEM "file://${saved('secret.txt', 'hunter2').file_path}">]>`;
  expect((await read('a.docx', docx(paragraph('a&e;'), { prolog }))).text).toBe('a&e;\n');
});

test("slides come in the presentation's order", async () => {
  const slide = (text) =>
    `<sld><cSld><spTree><sp><nvSpPr><nvPr><ph type="title"/></nvPr></nvSpPr><p><r><t>${text}</t></r></p></sp></spTree></cSld></sld>`;
  const deck = zipOf({
    'ppt/presentation.xml':
      '<p xmlns:r="r"><sldIdLst><sldId r:id="rId2"/><sldId r:id="rId1"/></sldIdLst></p>',
    'ppt/_rels/presentation.xml.rels': relations(
      ['slide', 'slides/slide1.xml'],
      ['slide', 'slides/slide2.xml'],
    ),
    'ppt/slides/slide1.xml': slide('Last'),
    'ppt/slides/slide2.xml': slide('First'),
  });
  expect((await read('deck.pptx', deck)).text).toBe(
    '[Slide 1 of 2]\n# First\n\n[Slide 2 of 2]\n# Last\n',
  );
});

test('a web page, a sheet and a CSV with semicolons', async () => {
  const page =
    '<h2>Ціни</h2><script>x()</script><ul><li>Один</ul><table><tr><th>A<tr><td>1</table>';
  expect((await read('a.html', page)).text).toBe('## Ціни\n\n- Один\n\n| A |\n| - |\n| 1 |\n');
  expect((await read('a.csv', 'Назва;Сума\nКабель;1,5\nДріт;2\n')).text).toContain(
    '| 2 | Кабель | 1,5 |',
  );
  const act = { file_path: 'examples/templates/act.xlsx' };
  expect(await tenant.ok('read_file', { ...act, sheet: 'акт', find: 'робота або' })).toMatch(
    /^\[Sheet "Акт"\][^]*\| 6 \| № \|/,
  );
});

const LOCK = `/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${'1'.repeat(64)}> /U <${'2'.repeat(64)}> >> /ID [<00> <00>] `;

test.each([
  ['locked.pdf', pdf([[]], LOCK), 'password'],
  ['locked.docx', Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'password'],
  ['cut.docx', docx('').subarray(0, 300), 'damaged'],
  ['cut.pdf', '%PDF-1.4\n1 0', 'damaged'],
  ['old.doc', 'x', 'not read here'],
  ['a.bin', Buffer.from([0, 1, 200]), 'unknown type'],
])('%s is refused with its cause', async (name, content, cause) => {
  expect((await tenant.fails('read_file', saved(name, content))).message).toContain(cause);
});

test.each([
  [{ seconds: 0 }, 'takes more than'],
  [{ megabytes: 1 }, 'MB of memory'],
])('a file is given up at the limit %j', async (limit, said) => {
  const reading = documentThreads({ ...DOCUMENT_LIMITS, ...limit }).read(
    { name: 'a', bytes: ESTIMATE },
    'pdf',
  );
  await expect(reading).rejects.toThrow(said);
});

test('a long attachment is found by its name, comes in parts, and is fetched once', async () => {
  const content = Array.from({ length: 6000 }, (_line, at) => `Рядок ${at}\n`).join('');
  const to = { entity_name: 'Deals', record_id: 2, field_name: 'attachments' };
  const { id } = await tenant.ok('attach_file_to_record', {
    ...to,
    file_name: 'Кошторис.txt',
    content,
  });
  expect((await tenant.ok('fetch', { id: 'Deals:2' })).text).toContain(
    `Кошторис.txt (Files:${id})`,
  );
  expect((await tenant.ok('search', { query: 'кошторис' })).results).toMatchObject([
    { id: `Files:${id}`, kind: 'file' },
  ]);
  let whole = (await tenant.ok('fetch', { id: `Files:${id}` })).text;
  while (whole.length < content.length)
    whole += (await tenant.call('read_file', { file_id: id, offset: whole.length })).text;
  expect(whole).toBe(content);
  expect(tenant.requests.filter(({ path }) => /download/.test(path))).toHaveLength(1);
});
