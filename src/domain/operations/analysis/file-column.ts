import { invalidArgument } from '../../base/errors.js';
import { textAt, type Json } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { textsOf } from '../../core/read/titles.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { SqlColumn, SqlValue } from '../../ports/sql.js';
import { isBlankCell, isDash } from '../tables/blank-cells.js';
import type { CellValues } from '../tables/cell-values.js';
import { looksLikeDate } from '../tables/row-facts.js';
import { amountIn } from '../tables/running-sums.js';
import { asShown } from '../tables/typed-numbers.js';
import { sqlTime } from './entity-tables.js';

/** With a leading zero or plus, or too long for a number, digits are a code. */
const CODE = /^0\d+(?:\.\d+)?$|^\+\d{9,}$|^\d{16,}$/;
/** A spreadsheet's number for a day, which is then refused with its cause. */
const [DATE_HEADER, DAY_NUMBER] = [/^дата|\bdate\b/i, /^[345]\d{4}(?:[.,]\d+)?$/];
const PERCENT = /\s*%\s*$/;
/** If so many of its cells are dates or amounts, the rest are mistakes, and the column is no text. */
const MOST_OF_A_COLUMN = 0.5;

type Kind = 'text' | 'code' | 'whole' | 'decimal' | 'day' | 'time';

function kindOf(cell: Json, shown: string | undefined): Kind {
  if (typeof cell === 'boolean') return 'whole';
  if (typeof cell === 'number') {
    const isCode = shown !== undefined && (CODE.test(shown) || /^\p{L}+\W?0*\d+$/u.test(shown));
    return isCode
      ? 'code'
      : Number.isInteger(cell) && !/[.,]0+\D*$/.test(shown ?? '')
        ? 'whole'
        : 'decimal';
  }
  if (typeof cell !== 'string') return 'text';
  const text = cell.trim();
  if (looksLikeDate(text) && text.length < 40 && !/\p{L}{3}.*\s\p{L}{5}/u.test(text))
    return /\d:\d\d/.test(text) ? 'time' : 'day';
  if (CODE.test(text)) return 'code';
  if (amountIn(text.replace(PERCENT, ''), {}) === undefined) return 'text';
  return /^-?\d+$/.test(text) ? 'whole' : /^\d+e\d+$/i.test(text) ? 'text' : 'decimal';
}

function kindOfAll(counts: Record<Kind, number>): Kind {
  const { code, whole, decimal, day, time } = counts;
  const least = Object.values(counts).reduce((sum, count) => sum + count) * MOST_OF_A_COLUMN;
  if (day + time > least) return time > 0 ? 'time' : 'day';
  if (code > 0 || whole + decimal <= least) return 'text';
  return decimal > 0 ? 'decimal' : 'whole';
}

/** A column of a file, whose type is what its cells show. They are read as an import reads them. */
export class FileColumn {
  /** Whether a cell that has been read was a percentage. */
  hasPercents = false;
  private readonly counts: Record<Kind, number> = {
    text: 0,
    code: 0,
    whole: 0,
    decimal: 0,
    day: 0,
    time: 0,
  };
  private readonly field: FieldSchema;
  private readonly timeField: FieldSchema;
  private settled: Kind | undefined;

  constructor(
    readonly name: string,
    private readonly cells: CellValues,
    isText: boolean,
  ) {
    this.settled = isText ? 'text' : undefined;
    const unset = { subType: undefined, relationTarget: undefined, targetTitleField: undefined };
    const definition = { name, type: 'numeric' };
    this.field = {
      ...definition,
      ...unset,
      definition,
      title: {},
      raw: {},
      isClientField: true,
      isEncrypted: false,
    };
    // A field of this very name might take a day for its last second.
    this.timeField = { ...this.field, name: `${name} `, type: 'timestamp' };
  }

  learn(cell: Json, shown: string | undefined): void {
    if (isBlankCell(cell) || isDash(cell)) return;
    const hasLostFormat = DATE_HEADER.test(this.name) && DAY_NUMBER.test(textsOf(cell)[0] ?? '');
    this.counts[hasLostFormat ? 'day' : kindOf(cell, shown)] += 1;
    this.cells.learn(this.field, cell);
    this.cells.learnDate(this.timeField, cell);
  }

  /** Once every cell has been learnt. */
  get definition(): SqlColumn {
    const type = this.kind === 'whole' ? 'integer' : this.kind === 'decimal' ? 'real' : 'text';
    return { name: this.name, type };
  }

  async read({ calendar }: ReadContext, cell: Json, shown: string | undefined): Promise<SqlValue> {
    const { kind, field, cells } = this;
    if (isBlankCell(cell) || (isDash(cell) && kind !== 'text')) return null;
    if (kind === 'text')
      return shown ?? (typeof cell === 'string' ? cell.trim() : JSON.stringify(cell));
    if (kind === 'day' || kind === 'time') {
      if (!/\d/.test(textsOf(cell)[0] ?? ''))
        throw invalidArgument(`${quote(cell)} is no date.`, 'Correct it.');
      const time = textAt(await cells.read(this.timeField, cell)) ?? '';
      return sqlTime(calendar, time).slice(0, kind === 'day' ? 10 : undefined);
    }
    this.hasPercents ||= PERCENT.test(typeof cell === 'string' ? cell : (shown ?? ''));
    if (typeof cell !== 'string') return asShown(Number(cell));
    const number = Number(await cells.read(field, cell.replace(PERCENT, '')));
    return PERCENT.test(cell) ? asShown(number / 100) : number;
  }

  private get kind(): Kind {
    return (this.settled ??= kindOfAll(this.counts));
  }
}
