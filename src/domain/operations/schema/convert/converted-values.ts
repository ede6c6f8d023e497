import { hasCode, invalidArgument } from '../../../base/errors.js';
import {
  entriesOf,
  idOf,
  textAt,
  valueAt,
  type Json,
  type JsonObject,
} from '../../../base/json.js';
import { htmlText } from '../../../base/text/html-text.js';
import { fold } from '../../../base/text/names.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { listSome, quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { enumTitles } from '../../../core/read/enum-values.js';
import { scanRows } from '../../../core/read/scan.js';
import { ownSlot, slotProjection } from '../../../core/read/slots.js';
import { inLanguage, labelField, textsOf } from '../../../core/read/titles.js';
import { readEnumGroups } from '../../../core/write/fields/enum-steps.js';
import { isDateOnly, isEnum, isHtmlText, isTime, targetOf } from '../../../platform/field-kinds.js';
import type { Row } from '../../../ports/records-api.js';
import type { FieldSchema } from '../../../ports/schema-api.js';
import { titleIndexFor } from '../../bulk/title-index.js';
import { CellValues, type Habits } from '../../tables/cell-values.js';

export type Reading = {
  mapping_json?: JsonObject | undefined;
  date_order?: Habits['dateOrder'];
  decimal?: Habits['decimal'];
};

export type Unconverted = { value: string; records: number; reason: string };

/** Past this, the field holds free text and no choices. */
const MOST_ENUM_VALUES = 200;

/** By record, what the field holds, as a person would type it. */
export async function textsIn(
  context: ReadContext,
  entity: string,
  field: FieldSchema,
): Promise<Map<number, string>> {
  const label = targetOf(field) && ((await labelField(field, context.schemas)) ?? 'id');
  const titles = isEnum(field) ? await enumTitles(context, field) : undefined;
  function textOf(value: Json): string {
    if (Array.isArray(value)) return value.map(textOf).join(', ');
    if (typeof value === 'string' && isTime(field))
      return isDateOnly(field) ? value.slice(0, 10) : context.calendar.clockTime(Date.parse(value));
    if (typeof value === 'boolean') return String(value);
    const text = inLanguage(label ? valueAt(value, label) : value, context.language) ?? '';
    return titles?.get(text) ?? (isHtmlText(field) ? htmlText(text) : text).trim();
  }
  const [texts, fields] = [
    new Map<number, string>(),
    await slotProjection(context, [ownSlot(field)]),
  ];
  for await (const rows of scanRows(context, entity, { fields }))
    for (const row of rows) texts.set(row.id, textOf(row[field.name] ?? null));
  return texts;
}

async function relationReader(
  context: ReadContext,
  field: FieldSchema,
  texts: string[],
): Promise<(text: string) => Json> {
  const index = await titleIndexFor(context, field);
  const idIn = (text: string): number[] => (/^#\d+$/.test(text) ? [Number(text.slice(1))] : []);
  await index?.load(texts, texts.flatMap(idIn));
  return (text) => {
    const ids =
      idIn(text).length > 0
        ? idIn(text).filter((id) => index?.titlesOf(id))
        : (index?.idsMeantBy(text) ?? []);
    if (ids.length === 1) return { id: ids[0] };
    throw invalidArgument(
      ids.length > 1
        ? `It names several records: #${listSome(ids.map(String), 5).replaceAll(', ', ', #')}.`
        : `${field.relationTarget ?? ''} has no such record.`,
      '',
    );
  };
}

/** Spellings that differ only in case are one value, which is spelt as its group or most records spell it. */
function enumReader(texts: string[], members: Row[]): (text: string) => Json {
  const spellings = new Map(texts.toReversed().map((text) => [fold(text), text]));
  if (spellings.size > MOST_ENUM_VALUES)
    throw invalidArgument(
      `The field has ${spellings.size} different values, and an enum may get ${MOST_ENUM_VALUES}.`,
      'Join them with mapping_json, or keep it as text.',
    );
  for (const { value, title } of members)
    for (const text of [...textsOf(title), ...textsOf(value)])
      spellings.set(fold(text), textAt(value) ?? '');
  return (text) => ({ value: spellings.get(fold(text)) });
}

async function readerFor(
  context: ReadContext,
  field: FieldSchema,
  texts: string[],
  reading: Reading,
): Promise<(text: string) => Json | Promise<Json>> {
  if (isEnum(field)) return enumReader(texts, await readEnumGroups(context, [field.subType ?? '']));
  if (targetOf(field) !== undefined) return relationReader(context, field, texts);
  const cells = new CellValues(context, {
    dateOrder: reading.date_order,
    decimal: reading.decimal,
  });
  for (const text of texts) cells.learn(field, text);
  return (text) => cells.read(field, text);
}

/** By text, its value in the new field, read as an import reads a cell. An enum's is `{value}`, as it has no id yet. */
export async function convertedValues(
  context: ReadContext,
  field: FieldSchema,
  texts: string[],
  reading: Reading,
): Promise<{ values: Map<string, Json>; unconverted: Unconverted[] }> {
  const counts = new Map<string, number>();
  for (const text of texts.filter(Boolean)) counts.set(text, (counts.get(text) ?? 0) + 1);
  const mapping = new Map(
    entriesOf(reading.mapping_json ?? {}).map(([text, to]) => [text.trim(), to]),
  );
  const stranger = [...mapping.keys()].find((text) => !counts.has(text));
  if (stranger !== undefined)
    throw invalidArgument(
      `mapping_json has ${quote(stranger)}, which no record holds.${nearestHint(stranger, [...counts.keys()])}`,
      'Spell it as the preview lists it.',
    );
  const meant = (text: string): string => {
    const to = mapping.has(text) ? (mapping.get(text) ?? '') : text;
    const id =
      targetOf(field) === undefined || isEnum(field) || typeof to === 'string'
        ? undefined
        : idOf(to);
    return id === undefined ? (textAt(to) ?? JSON.stringify(to)) : `#${id}`;
  };
  const distinct = [...counts].sort((a, b) => b[1] - a[1]);
  const read = await readerFor(
    context,
    field,
    distinct.map(([text]) => meant(text)).filter(Boolean),
    reading,
  );
  const [values, unconverted] = [new Map<string, Json>(), new Array<Unconverted>()];
  for (const [text, records] of distinct) {
    const isNumber = typeof mapping.get(text) === 'number' && field.type === 'numeric';
    try {
      values.set(
        text,
        isNumber ? Number(meant(text)) : meant(text) === '' ? null : await read(meant(text)),
      );
    } catch (error) {
      if (!hasCode(error, 'invalid_argument')) throw error;
      unconverted.push({
        value: text,
        records,
        reason: error.message.replace(field.name, 'The field'),
      });
    }
  }
  return { values, unconverted };
}
