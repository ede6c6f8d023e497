import { idOf, textAt, type Json, type JsonObject } from '../../../base/json.js';
import { htmlText } from '../../../base/text/html-text.js';
import { clip } from '../../../base/text/quote.js';
import type { FileContext, ReadContext } from '../../../core/call/call-context.js';
import type { Slot } from '../../../core/read/slots.js';
import { inLanguage } from '../../../core/read/titles.js';
import { isDateOnly, isHtmlText, isTime, targetOf } from '../../../platform/field-kinds.js';
import type { Bytes } from '../../../ports/files-api.js';
import type { Cell } from '../../../ports/tables.js';
import { linksOf } from '../../snapshots/saved-rows.js';
import type { Difference, Differences } from './differences.js';
import { shortened } from './shown-values.js';

/** A little under what a sheet's cell holds. */
const LONGEST_CELL = 32_000;

const WORDS = {
  en: {
    sheets: ['Summary', 'Records', 'Schema'],
    summary: ['Entity', 'Added', 'Deleted', 'Changed', 'Changed fields'],
    records: ['Entity', 'Id', 'Title', 'Belongs to', 'Change', 'Field', 'Before', 'After'],
    schema: ['Change'],
    change: { added: 'added', deleted: 'deleted', changed: 'changed' },
    order: 'Order of blocks',
  },
  uk: {
    sheets: ['Підсумок', 'Записи', 'Схема'],
    summary: ['Сутність', 'Додано', 'Видалено', 'Змінено', 'Змінені поля'],
    records: ['Сутність', 'Id', 'Назва', 'Належить до', 'Зміна', 'Поле', 'Було', 'Стало'],
    schema: ['Зміна'],
    change: { added: 'додано', deleted: 'видалено', changed: 'змінено' },
    order: 'Порядок блоків',
  },
};

const wordsFor = (language: string): (typeof WORDS)['en'] => WORDS[language === 'uk' ? 'uk' : 'en'];

function cellOf({ calendar, language }: ReadContext, { field }: Slot, value: Json): Cell {
  if (value === null || typeof value === 'number' || typeof value === 'boolean') return value;
  const titleOfLink = (link: JsonObject): string =>
    inLanguage(link[field.targetTitleField ?? ''], language) ?? `#${idOf(link) ?? ''}`;
  if (targetOf(field) !== undefined)
    return clip(linksOf(value).map(titleOfLink).join('; '), LONGEST_CELL);
  if (typeof value !== 'string') return clip(JSON.stringify(value), LONGEST_CELL);
  if (isTime(field))
    return isDateOnly(field) ? value.slice(0, 10) : calendar.clockTime(Date.parse(value));
  return clip(isHtmlText(field) ? htmlText(value) : value, LONGEST_CELL);
}

/** Where the readable forms are alike, the values themselves show the difference. */
function cellsOf(
  context: ReadContext,
  { column, before, after }: Difference['fields'][number],
): Cell[] {
  if (!column) return [wordsFor(context.language).order];
  const cells = [cellOf(context, column.from, before), cellOf(context, column.to, after)];
  const exact = Object.values(shortened({ before, after })).map(
    (value) => textAt(value) ?? JSON.stringify(value),
  );
  const name = inLanguage(column.to.field.title, context.language) ?? column.to.name;
  return [name, ...(cells[0] === cells[1] ? exact : cells)];
}

function rowsOf(
  context: ReadContext,
  { table, id, title, of, change, fields }: Difference,
): Cell[][] {
  const entity = inLanguage(table.after.title, context.language) ?? table.entity;
  const record = [entity, id, title, of ?? null, wordsFor(context.language).change[change]];
  return fields.length === 0
    ? [record]
    : fields.map((field) => [...record, ...cellsOf(context, field)]);
}

/** The summary is the first sheet, and is written last, when the counts are known. */
export function comparisonWorkbook(
  context: FileContext,
  differences: Differences,
  schema: string[],
): Bytes {
  const words = wordsFor(context.language);
  async function* records(): AsyncGenerator<Cell[][]> {
    for await (const page of differences.pages())
      if (page.length > 0) yield page.flatMap((one) => rowsOf(context, one));
  }
  async function* summary(): AsyncGenerator<Cell[][]> {
    yield differences.counts.map(({ entity, added, deleted, changed, fields }) => {
      const named = Object.entries(fields).map(([name, count]) => `${name}: ${count}`);
      return [entity, added, deleted, changed, named.join(', ')];
    });
  }
  async function* changes(): AsyncGenerator<Cell[][]> {
    yield schema.map((text) => [text]);
  }
  const [first = '', second = '', third = ''] = words.sheets;
  return context.tables.writeWorkbook([
    { name: first, columns: words.summary, pages: summary(), isWrittenLast: true },
    { name: second, columns: words.records, pages: records() },
    { name: third, columns: words.schema, pages: changes() },
  ]);
}
