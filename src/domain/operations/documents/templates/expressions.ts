// A placeholder is a name and filters, which are looked up. Nothing in it is evaluated as code.
import Big from 'big.js';
import { DateTime } from 'luxon';
import { invalidArgument, SuppaError } from '../../../base/errors.js';
import {
  idOf,
  isJsonObject,
  objectsIn,
  textAt,
  valueAt,
  type Json,
  type JsonObject,
} from '../../../base/json.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { enumTitles } from '../../../core/read/enum-values.js';
import { isEnum, isNumber, isTime } from '../../../platform/field-kinds.js';
import { asText, fillingOf, paperValue, type PaperValue } from './paper-values.js';
import type { Lead, List, RecordShape } from './record-shape.js';
import { TEMPLATE_FILTERS } from './template-filters.js';

/** The record, then the row of each section that a placeholder is in, with its number. */
export type Frames = { row: JsonObject; number: number }[];

export type Expression = { kind: 'number' | 'time' | 'text'; read: (frames: Frames) => PaperValue };

/** Through lists, and past what is deleted. */
function valuesAt(value: Json | undefined, path: string[]): Json[] {
  if (Array.isArray(value)) return value.flatMap((one) => valuesAt(one, path));
  if (value == null || (isJsonObject(value) && value.deletedAt != null)) return [];
  const [name, ...rest] = path;
  return name === undefined ? [value] : valuesAt(valueAt(value, name), rest);
}

export const rowsOf = ({ path }: List, row: JsonObject): JsonObject[] =>
  objectsIn(valuesAt(row, path)).sort((a, b) => (idOf(a) ?? 0) - (idOf(b) ?? 0));

/** Reads the placeholders of one section. A name is sought in its row first, and then outwards. */
export class Expressions {
  constructor(
    private readonly context: ReadContext,
    private readonly shapes: RecordShape[],
  ) {}

  inside({ shape }: List): Expressions {
    return new Expressions(this.context, [...this.shapes, shape]);
  }

  /** With the place among the frames of the row that has it. */
  async listNamed(name: string): Promise<(List & { depth: number }) | undefined> {
    for (const [depth, shape] of [...this.shapes.entries()].reverse()) {
      const list = await shape.list(name);
      if (list) return { ...list, depth };
    }
    return undefined;
  }

  async of(tag: string): Promise<Expression> {
    const [name = '', ...filters] = tag.split('|').map((piece) => piece.trim());
    const calls = filters.map((filter) => filter.split(':').map((piece) => piece.trim()));
    const [[first, ...args] = []] = calls;
    const isOverRows = first === 'sum' || first === 'count';
    let expression = await (isOverRows ? this.overRows(name, first, args) : this.named(name));
    for (const call of calls.slice(Number(isOverRows)))
      expression = await this.filtered(expression, call);
    return expression;
  }

  private async named(name: string): Promise<Expression> {
    const { calendar, language } = this.context;
    if (name === '$row' && this.shapes.length > 1)
      return {
        kind: 'number',
        read: (frames) => ({ kind: 'number', amount: Big(frames.at(-1)?.number ?? 0) }),
      };
    if (name === '$today') {
      const time = DateTime.fromJSDate(calendar.now, { zone: calendar.zone }).setLocale(language);
      return { kind: 'time', read: () => ({ kind: 'time', time, isDay: true }) };
    }
    for (const [depth, shape] of [...this.shapes.entries()].reverse()) {
      const lead = await shape.lead(name);
      if (lead) return this.ofField(lead, depth);
    }
    const names = (await Promise.all(this.shapes.map((shape) => shape.names()))).flat();
    const entity = this.shapes.at(-1)?.entity ?? '';
    if (await this.listNamed(name))
      throw invalidArgument(
        `${name} is a list of rows.`,
        `Put {#${name}} and {/${name}} around a row, or write {${name} | sum:price}.`,
      );
    throw new SuppaError(
      'unknown_field',
      `${entity} has no field ${quote(name)}.${nearestHint(name.split('.')[0] ?? '', names)}`,
      `describe_entity lists the fields of ${entity}.`,
    );
  }

  private async ofField({ path, field }: Lead, depth: number): Promise<Expression> {
    const { context } = this;
    const titles = isEnum(field) ? await enumTitles(context, field) : undefined;
    return {
      kind: isNumber(field) ? 'number' : isTime(field) ? 'time' : 'text',
      read(frames) {
        const values = valuesAt(frames[depth]?.row, path).map((value) =>
          paperValue(context, field, titles?.get(textAt(value) ?? '') ?? value),
        );
        return values.length > 1
          ? asText(values.map((value) => fillingOf(value, context.language).text).join(', '))
          : values[0];
      },
    };
  }

  /** A product is rounded in each row, so that the sum is that of the lines as they are printed. */
  private async overRows(name: string, work: 'sum' | 'count', args: string[]): Promise<Expression> {
    const list = await this.listNamed(name);
    if (!list || (work === 'sum' && args.length === 0))
      throw invalidArgument(
        `${work} needs a tabular part${work === 'sum' ? ' and its field' : ''}.`,
        'Write {items | count}, {items | sum:price} or {items | sum:quantity:price}.',
      );
    const rows = (frames: Frames): JsonObject[] => rowsOf(list, frames[list.depth]?.row ?? {});
    if (work === 'count')
      return {
        kind: 'number',
        read: (frames) => ({ kind: 'number', amount: Big(rows(frames).length) }),
      };
    const line = await this.inside(list).of(args.join(' | times:'));
    if (line.kind !== 'number')
      throw invalidArgument(
        `sum needs numbers, and ${args[0] ?? ''} holds none.`,
        'Name a numeric field.',
      );
    return {
      kind: 'number',
      read(frames) {
        const lines = rows(frames).map((row) => line.read([...frames, { row, number: 0 }]));
        const numbers = lines.flatMap((value) => (value?.kind === 'number' ? value : []));
        // A total that leaves a line out would pass for the whole.
        if (numbers.length < lines.length || lines.length === 0) return undefined;
        const places = numbers.some((one) => one.places !== undefined)
          ? Math.max(...numbers.map((one) => one.places ?? 0))
          : undefined;
        return {
          kind: 'number',
          amount: numbers.reduce((sum, { amount }) => sum.plus(amount), Big(0)),
          places,
        };
      },
    };
  }

  private async operand(typed = ''): Promise<Expression> {
    const number = /^\d+([.,]\d+)?$/.test(typed) ? Big(typed.replace(',', '.')) : undefined;
    const operand: Expression | undefined = number
      ? { kind: 'number', read: () => ({ kind: 'number', amount: number }) }
      : /^\D/.test(typed)
        ? await this.named(typed)
        : undefined;
    if (operand?.kind === 'number') return operand;
    throw invalidArgument(
      `${quote(typed)} is neither a number nor a numeric field.`,
      'Write it as in {quantity | times:price} or {amount | percent:20}.',
    );
  }

  private async filtered(input: Expression, [name = '', ...args]: string[]): Promise<Expression> {
    const [filter, { language }] = [TEMPLATE_FILTERS.get(name), this.context];
    const names = ['sum', 'count', ...TEMPLATE_FILTERS.keys()];
    if (!filter)
      throw invalidArgument(
        `There is no filter ${quote(name)}.${nearestHint(name, names)}`,
        `The filters are: ${names.join(', ')}.`,
      );
    if (filter.takes !== 'any' && filter.takes !== input.kind)
      throw invalidArgument(
        `${name} needs a ${filter.takes === 'time' ? 'date' : 'number'}.`,
        'Name a field of that type.',
      );
    const operands = filter.hasOperand
      ? [await this.operand(/percent|vat/.test(name) ? args[0]?.replace(/%$/, '') : args[0])]
      : [];
    return {
      kind: filter.gives,
      read: (frames) =>
        filter.apply({
          value: input.read(frames),
          args,
          language,
          operands: operands.map(({ read }) => read(frames)),
        }),
    };
  }
}
