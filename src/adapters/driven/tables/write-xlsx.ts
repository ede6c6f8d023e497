import { Zip, ZipDeflate } from 'fflate';
import type { Bytes } from '../../../domain/ports/files-api.js';
import type { Sheet } from '../../../domain/ports/tables.js';
import { sheetXml, xmlText } from './write-sheet.js';
import { SHEET_NAMESPACE, XlsxStyles } from './xlsx-styles.js';

// The libraries that stream a workbook write one sheet, with no filter and no formula.

const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';
const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

type Part = [path: string, xml: AsyncIterable<string> | string[]];

const relationsOf = (targets: [kind: string, path: string][]): string[] => [
  `<Relationships xmlns="${PACKAGE}/relationships">`,
  ...targets.map(
    ([kind, path], at) =>
      `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${kind}" Target="${path}"/>`,
  ),
  '</Relationships>',
];

const typesOf = (paths: string[]): string[] => [
  `<Types xmlns="${PACKAGE}/content-types">`,
  '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
  '<Default Extension="xml" ContentType="application/xml"/>',
  `<Override PartName="/xl/workbook.xml" ContentType="${TYPE}.sheet.main+xml"/>`,
  `<Override PartName="/xl/styles.xml" ContentType="${TYPE}.styles+xml"/>`,
  ...paths.map((path) => `<Override PartName="/xl/${path}" ContentType="${TYPE}.worksheet+xml"/>`),
  '</Types>',
];

/** Excel knows a sheet's filter by a hidden name. */
function workbookOf(sheets: Sheet[], filtered: string[]): string[] {
  const places = sheets.map(
    ({ name }, at) =>
      `'${xmlText(name.replaceAll("'", "''"))}'!${filtered[at]?.replace(/[A-Z]+|\d+/g, '$$$&') ?? ''}`,
  );
  return [
    `<workbook xmlns="${SHEET_NAMESPACE}" xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>`,
    ...sheets.map(
      ({ name }, at) => `<sheet name="${xmlText(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
    ),
    '</sheets><definedNames>',
    ...places.map(
      (place, at) =>
        `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">${place}</definedName>`,
    ),
    '</definedNames></workbook>',
  ];
}

/** Each is made only when its turn comes, since the last two depend on what the sheets held. */
function* partsOf(sheets: Sheet[]): Generator<Part> {
  const [styles, filtered] = [new XlsxStyles(), new Array<string>()];
  const pathOf = (at: number): string => `worksheets/sheet${at + 1}.xml`;
  const paths = sheets.map((_sheet, at) => pathOf(at));
  async function* xmlOf(sheet: Sheet, at: number): AsyncGenerator<string> {
    filtered[at] = yield* sheetXml(sheet, styles);
  }
  yield ['[Content_Types].xml', typesOf(paths)];
  yield ['_rels/.rels', relationsOf([['officeDocument', 'xl/workbook.xml']])];
  const targets = paths.map((path): [string, string] => ['worksheet', path]);
  yield ['xl/_rels/workbook.xml.rels', relationsOf([...targets, ['styles', 'styles.xml']])];
  for (const isLast of [false, true])
    for (const [at, sheet] of sheets.entries())
      if ((sheet.isWrittenLast ?? false) === isLast) yield [`xl/${pathOf(at)}`, xmlOf(sheet, at)];
  yield ['xl/workbook.xml', workbookOf(sheets, filtered)];
  yield ['xl/styles.xml', [styles.xml]];
}

export async function* writeXlsx(sheets: Sheet[]): Bytes {
  const written: Uint8Array[] = [];
  const archive = new Zip((error, chunk) => {
    if (error) throw error;
    written.push(chunk);
  });
  for (const [path, xml] of partsOf(sheets)) {
    const file = new ZipDeflate(path, { level: 2 });
    archive.add(file);
    file.push(Buffer.from('<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'));
    for await (const text of xml) {
      file.push(Buffer.from(text));
      yield* written.splice(0);
    }
    file.push(new Uint8Array(), true);
  }
  archive.end();
  yield* written;
}
