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
import { requirePath } from '../../core/read/field-path.js';
import { inLanguage, labelField, labelProjection, textsOf } from '../../core/read/titles.js';
import { writableValue } from '../../core/write/same-value.js';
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
import type { Cell } from '../../ports/tables.js';
import { referenceTo } from './import/related-ids.js';
import { isJsonWord } from './table/cell-values.js';
import { titleIndexFor } from './title-index.js';

export interface ExportColumn {
  header: string;
  projection: Projection;
  /** Its cells are instants, and not whole days. */
  hasTimes?: boolean;
  /** The column's cells for a page of rows. */
  cells(rows: Row[]): Promise<Cell[]>;
}

/** Most rows point at the same few records, and working out how to name one is slow. */
const MOST_REMEMBERED = 20_000;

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
  isJson: boolean,
): Promise<ExportColumn> {
  const label = await labelField(field, context.schemas);
  const isImported = !isEnum(field) && !isJson && !whyNotImported({ name: header, path, field });
  const index = isImported ? await titleIndexFor(context, field) : undefined;
  const titleOfOne = (related: JsonObject): string | undefined =>
    inLanguage(related[label ?? ''], context.language);
  const references = new Map<number, string>();
  const one = (related: JsonObject): Json => {
    const [id, title] = [idOf(related) ?? 0, titleOfOne(related)];
    if (isEnum(field) && title !== undefined) return title;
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

async function columnFor(
  context: ReadContext,
  named: Named,
  isJson: boolean,
): Promise<ExportColumn> {
  const { header, path, field } = named;
  if (field && targetOf(field) !== undefined) return relationColumn(context, named, field, isJson);
  return {
    header,
    projection: projectionOfPath(path.join('.')),
    hasTimes: field !== undefined && isTime(field) && !isDateOnly(field),
    cells: async (rows) => rows.map((row) => plainCell(field, follow(row, path), isJson)),
  };
}

/** With no `names`, every field but the encrypted ones. */
export async function exportColumns(
  context: ReadContext,
  entity: string,
  names: string[] | undefined,
  isJson: boolean,
): Promise<ExportColumn[]> {
  const slots = await entitySlots(context, entity);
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
    return columnFor(context, { header, path: slot?.path ?? header.split('.'), field }, isJson);
  });
  return Promise.all(columns);
}
