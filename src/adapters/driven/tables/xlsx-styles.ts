/** Built into Excel, which shows them in its reader's own order of day and month. */
export const [DAY_FORMAT, MINUTES_FORMAT] = [14, 22];
const FIRST_OWN_FORMAT = 164;

const LOOKS = {
  cell: 'fontId="0" fillId="0" borderId="0"',
  date: 'fontId="0" fillId="0" borderId="0"',
  header: 'fontId="1" fillId="2" borderId="0" applyFont="1" applyFill="1"',
  total: 'fontId="1" fillId="0" borderId="1" applyFont="1" applyBorder="1"',
};

export const SHEET_NAMESPACE = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';

/** The styles of one workbook, numbered as its sheets ask for them. */
export class XlsxStyles {
  private readonly formats: string[] = [];
  private readonly styles: string[] = [];

  constructor() {
    this.numberOf('cell');
  }

  numberOf(look: keyof typeof LOOKS, format: string | number = 0): number {
    const id =
      typeof format === 'number' ? format : FIRST_OWN_FORMAT + placeIn(this.formats, format);
    const alignment =
      look === 'header' || look === 'date' ? '<alignment horizontal="center"/>' : '';
    return placeIn(
      this.styles,
      `<xf numFmtId="${id}" ${LOOKS[look]} xfId="0" applyNumberFormat="1" applyAlignment="1">${alignment}</xf>`,
    );
  }

  get xml(): string {
    const font = '<sz val="11"/><name val="Calibri"/>';
    const formats = this.formats.map(
      (code, at) => `<numFmt numFmtId="${FIRST_OWN_FORMAT + at}" formatCode="${code}"/>`,
    );
    const fills = [
      '<patternFill patternType="none"/>',
      '<patternFill patternType="gray125"/>',
      '<patternFill patternType="solid"><fgColor rgb="FFE7ECF4"/></patternFill>',
    ];
    const borders = ['<top/>', '<top style="thin"/>'].map(
      (top) => `<border><left/><right/>${top}<bottom/><diagonal/></border>`,
    );
    return `<styleSheet xmlns="${SHEET_NAMESPACE}">${[
      listOf('numFmts', formats),
      listOf('fonts', [`<font>${font}</font>`, `<font><b/>${font}</font>`]),
      listOf(
        'fills',
        fills.map((fill) => `<fill>${fill}</fill>`),
      ),
      listOf('borders', borders),
      listOf('cellStyleXfs', [`<xf numFmtId="0" ${LOOKS.cell}/>`]),
      listOf('cellXfs', this.styles),
      listOf('cellStyles', ['<cellStyle name="Normal" xfId="0" builtinId="0"/>']),
    ].join('')}</styleSheet>`;
  }
}

const placeIn = (list: string[], item: string): number =>
  list.includes(item) ? list.indexOf(item) : list.push(item) - 1;

const listOf = (tag: string, items: string[]): string =>
  items.length === 0 ? '' : `<${tag} count="${items.length}">${items.join('')}</${tag}>`;
