import { posix } from 'node:path';
import type { Line, TableReading } from '../../../domain/ports/tables.js';
import { numberFormat, type NumberFormat } from './sheet-cell.js';
import { sheetLines } from './sheet-lines.js';
import { isOn, relationIdIn, spansIn, unescaped, xlsxRows, type Book } from './xlsx-sheet.js';
import { readXml } from './xml-parts.js';

const LARGEST_TEXT = 50_000_000;

const SYSTEM_DATE = 'm/d/yyyy';

/** The formats that a workbook names by number alone. Those from 27 to 36 and from 50 on are dates of East Asia. */
const BUILT_IN: Record<number, string | undefined> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  14: SYSTEM_DATE,
  15: 'd-mmm-yy',
  16: 'd-mmm',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: 'm/d/yyyy h:mm',
  37: '#,##0 ;(#,##0)',
  38: '#,##0 ;(#,##0)',
  39: '#,##0.00;(#,##0.00)',
  40: '#,##0.00;(#,##0.00)',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
  49: '@',
};

const builtIn = (id: number): string =>
  BUILT_IN[id] ?? ((id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? SYSTEM_DATE : 'General');

type Relation = { id: string; type: string; target: string; path: string };

async function relationsOf(parts: Map<string, Buffer>, part: string): Promise<Relation[]> {
  const [folder, relations] = [posix.dirname(part), new Array<Relation>()];
  await readXml(parts.get(posix.join(folder, '_rels', `${posix.basename(part)}.rels`)), {
    open(_tag, { Id: id, Type: type = '', Target: target = '' }) {
      const path = posix.resolve('/', folder, target.replaceAll('\\', '/')).slice(1).toLowerCase();
      if (id) relations.push({ id, type: posix.basename(type), target, path });
    },
  });
  return relations;
}

async function sharedStrings(xml: Buffer | undefined): Promise<string[]> {
  if (xml && xml.length > LARGEST_TEXT)
    throw new Error(`it has over ${LARGEST_TEXT / 1e6} MB of text`);
  const strings: string[] = [];
  let [text, isInText, isInPhonetics] = ['', false, false];
  await readXml(xml, {
    open(tag) {
      isInPhonetics ||= tag === 'rPh';
      isInText = tag === 't' && !isInPhonetics;
    },
    text: (piece) => void (text += isInText ? piece : ''),
    close(tag) {
      isInText = false;
      isInPhonetics &&= tag !== 'rPh';
      if (tag !== 'si') return;
      strings.push(unescaped(text));
      text = '';
    },
  });
  return strings;
}

async function formatsOf(xml: Buffer | undefined): Promise<NumberFormat[]> {
  const [codes, ids] = [new Map<number, string>(), new Array<number>()];
  let list: string | undefined;
  await readXml(xml, {
    open(tag, { numFmtId, formatCode = '' }) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(tag)) list = tag;
      if (tag === 'numFmt' && list === 'numFmts') codes.set(Number(numFmtId), formatCode);
      if (tag === 'xf' && list === 'cellXfs') ids.push(Number(numFmtId ?? 0));
    },
  });
  const formats = new Map(
    [...new Set(ids)].map((id) => [id, numberFormat(codes.get(id) ?? builtIn(id))]),
  );
  return ids.flatMap((id) => formats.get(id) ?? []);
}

/** The library's readers either hold a whole workbook or drop its formats, so the sheets are read here. */
export async function readXlsx(parts: Map<string, Buffer>): Promise<TableReading[]> {
  const main = (await relationsOf(parts, '')).find(({ type }) => type === 'officeDocument')?.path;
  if (main === undefined || !parts.has(main)) throw new Error('it holds no workbook');
  const relations = await relationsOf(parts, main);
  const partOf = (wanted: string): Buffer | undefined =>
    parts.get(
      relations.find(({ type }) => type === wanted)?.path ?? `xl/${wanted.toLowerCase()}.xml`,
    );
  const book: Book = {
    strings: await sharedStrings(partOf('sharedStrings')),
    formats: await formatsOf(partOf('styles')),
    is1904: false,
  };
  const sheets: { name: string; id: string }[] = [];
  await readXml(parts.get(main), {
    open(tag, attributes) {
      book.is1904 ||= tag === 'workbookPr' && isOn(attributes.date1904);
      if (tag === 'sheet')
        sheets.push({ name: attributes.name ?? '', id: relationIdIn(attributes) });
    },
  });
  const paths = new Map(relations.map(({ id, path }) => [id, path]));
  return sheets.map(({ name, id }) => {
    const path = paths.get(id) ?? '';
    let spans: ReturnType<typeof spansIn> | undefined;
    async function* lines(): AsyncGenerator<Line> {
      const xml = parts.get(path);
      if (!xml) throw new Error(`its sheet ${name} is missing`);
      spans ??= relationsOf(parts, path).then((links) =>
        spansIn(xml, new Map(links.map((link) => [link.id, link.target]))),
      );
      yield* sheetLines(xlsxRows(xml, book, await spans));
    }
    return { name, lines };
  });
}
