import {
  idOf,
  isJsonObject,
  objectsIn,
  omitKeys,
  valueAt,
  type Json,
  type JsonObject,
} from '../../base/json.js';
import { isUnsafeNumber } from '../../base/text/numbers.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { entitySlots, whyNotImported } from '../../core/read/entity-slots.js';
import { enumTitles, enumValues } from '../../core/read/enum-values.js';
import { requirePath } from '../../core/read/field-path.js';
import { shareATitle } from '../../core/read/given-titles.js';
import type { Slot } from '../../core/read/slots.js';
import { inLanguage, labelField, labelProjection, textsOf } from '../../core/read/titles.js';
import { decimalPlacesOf, writableValue } from '../../core/write/same-value.js';
import {
  isDateOnly,
  isEnum,
  isNumber,
  isOpaque,
  isTime,
  targetOf,
} from '../../platform/field-kinds.js';
import { projectionOfPath, type Projection } from '../../platform/projection.js';
import type { Row } from '../../ports/records-api.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { Cell, ColumnFormat } from '../../ports/tables.js';
import { referenceTo } from './import/related-ids.js';
import { isJsonWord } from '../tables/cell-values.js';
import { Columns } from '../tables/columns.js';
import { titleIndexFor } from './title-index.js';

export interface ExportColumn {
  header: string;
  projection: Projection;
  format?: ColumnFormat | undefined;
  /** The column's cells for a page of rows. */
  cells(rows: Row[]): Promise<Cell[]>;
}

/** Most rows point at the same few records, and working out how to name one is slow. */
const MOST_REMEMBERED = 20_000;

type Style = { isJson: boolean; hasTitles: boolean };

type Named = { header: string; path: string[]; field: FieldSchema | undefined };

/** A path through a to-many relation has a value for each of its records. */
function follow(value: Json | undefined, path: string[]): Json {
  if (path.length === 1 && isJsonObject(value)) return value[path[0] ?? ''] ?? null;
  const [name, ...rest] = path;
  if (name === undefined) return value ?? null;
  return Array.isArray(value)
    ? value.map((item) => follow(item, path)).flat()
    : follow(valueAt(value, name), rest);
}

function plainCell(field: FieldSchema | undefined, value: Json, isJson: boolean): Cell {
  if (!field || value === null) return value;
  if (Array.isArray(value) && !isOpaque(field) && !field.isList)
    return isJson ? value : value.flatMap(textsOf).join('; ');
  if (typeof value !== 'string') return writableValue(field, value);
  if (isDateOnly(field)) return new Date(value.slice(0, 10));
  if (isNumber(field)) return isUnsafeNumber(Number(value)) ? value : Number(value);
  // In quotes, text that a JSON field holds cannot be taken for JSON on its way back.
  const isLikeJson = isOpaque(field) && (/^\s*["[{]/.test(value) || (!isJson && isJsonWord(value)));
  return isLikeJson ? JSON.stringify(value) : value;
}

async function relationColumn(
  context: ReadContext,
  { header, path }: Named,
  field: FieldSchema,
  { isJson, hasTitles }: Style,
): Promise<ExportColumn> {
  const titles = hasTitles && isEnum(field) ? await clearTitles(context, field) : undefined;
  const label = await labelField(field, context.schemas);
  const isImported = !isEnum(field) && !isJson && !whyNotImported({ name: header, path, field });
  const index = isImported ? await titleIndexFor(context, field) : undefined;
  const titleOfOne = (related: JsonObject): string | undefined =>
    inLanguage(related[label ?? ''], context.language);
  const references = new Map<number, string>();
  const one = (related: JsonObject): Json => {
    const [id, title] = [idOf(related) ?? 0, titleOfOne(related)];
    if (isEnum(field) && title !== undefined) return titles?.get(title) ?? title;
    if (isJson) return omitKeys(related, ['deletedAt']);
    const reference = references.get(id) ?? referenceTo(id, title, index);
    if (references.size < MOST_REMEMBERED) references.set(id, reference);
    return reference;
  };
  return {
    header,
    projection: projectionOfPath(path.join('.'), await labelProjection(field, context.schemas)),
    async cells(rows) {
      const values = rows.map((row) => follow(row, path));
      await index?.load(
        objectsIn(values.flat()).flatMap((related) =>
          references.has(idOf(related) ?? 0) ? [] : (titleOfOne(related) ?? []),
        ),
        [],
      );
      return values.map((value) => {
        if (!Array.isArray(value)) return isJsonObject(value) ? one(value) : null;
        const items = objectsIn(value).map(one);
        return isJson ? items : items.flatMap(textsOf).join('; ');
      });
    },
  };
}

function formatFor({ calendar }: ReadContext, field: FieldSchema): ColumnFormat | undefined {
  if (isTime(field) && !isDateOnly(field)) return { zone: calendar.zone };
  return field.type === 'numeric' ? { places: decimalPlacesOf(field) } : undefined;
}

/** A title that would not import back as the same field is not used. */
function titledHeader(
  context: ReadContext,
  columns: Columns,
  slot: Slot | undefined,
): string | undefined {
  const title = slot && inLanguage(slot.field.title, context.language);
  return title !== undefined && columns.meansOnly(title, slot) ? title : undefined;
}

/** By value. Likewise, a title that could mean another value is not used. */
async function clearTitles(context: ReadContext, field: FieldSchema): Promise<Map<string, string>> {
  const rows = await enumValues(context, field.subType ?? field.relationTarget ?? '');
  const isClear = (title: string): boolean =>
    !/[;\r\n]|^\s*$/.test(title) &&
    rows.filter((row) => shareATitle([...textsOf(row.value), ...textsOf(row.title)], [title]))
      .length === 1;
  return new Map([...(await enumTitles(context, field))].filter(([, title]) => isClear(title)));
}

async function columnFor(context: ReadContext, named: Named, style: Style): Promise<ExportColumn> {
  const { header, path, field } = named;
  if (field && targetOf(field) !== undefined) return relationColumn(context, named, field, style);
  return {
    header,
    projection: projectionOfPath(path.join('.')),
    format: field && formatFor(context, field),
    cells: async (rows) => rows.map((row) => plainCell(field, follow(row, path), style.isJson)),
  };
}

/** With no `names`, every field but the encrypted ones. */
export async function exportColumns(
  context: ReadContext,
  entity: string,
  names: string[] | undefined,
  style: Style,
): Promise<ExportColumn[]> {
  const slots = await entitySlots(context, entity);
  const importing = new Columns(entity, slots, {});
  const usual = slots
    .filter(({ name, field }) => !field.isEncrypted && name !== 'deletedAt')
    .map(({ name }) => name);
  const columns = [...new Set(names ?? ['id', ...usual])].map(async (header) => {
    const slot =
      slots.find(({ name }) => name === header) ?? slots.find(({ field }) => field.name === header);
    const { field } = slot ?? (await requirePath(context.schemas, entity, header));
    // Only our own choice of fields may shrink to an id.
    if (!slot)
      await context.records.search(
        entity,
        { fields: projectionOfPath(header), verbatim: true },
        { limit: 1, offset: 0 },
      );
    const column = await columnFor(
      context,
      { header, path: slot?.path ?? header.split('.'), field },
      style,
    );
    const title = style.hasTitles ? titledHeader(context, importing, slot) : undefined;
    return { ...column, header: title ?? header };
  });
  return Promise.all(columns);
}
