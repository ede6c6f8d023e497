import { hasCode, SuppaError } from '../../../base/errors.js';
import type { Json } from '../../../base/json.js';
import { quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { ownSlot, type Slot } from '../../../core/read/slots.js';
import { isEnum, isToMany, targetOf, V1_ID_FIELD } from '../../../platform/field-kinds.js';
import type { LegacyApi, LegacyRow } from '../../../ports/legacy-api.js';
import type { FieldDefinition } from '../../../ports/schema-api.js';
import type { SourceRow, SourceTable } from '../../bulk/copy/source.js';
import { isEmpty } from '../../bulk/copy/tenant-table.js';
import { enumNames, plainFromV1, relatedIds } from './v1-values.js';

const PAGE = 500;

/** Not unique, since a deleted record would then keep its 1.0 row from coming again. */
export const V1_ID = {
  name: V1_ID_FIELD,
  type: 'text',
  title: { en: 'Suppa 1.0 id' },
} satisfies FieldDefinition;

/** The field as it will be, for an entity that lacks it so far. */
export const futureIdSlot = (): Slot =>
  ownSlot({
    ...V1_ID,
    subType: undefined,
    relationTarget: undefined,
    targetTitleField: undefined,
    isClientField: true,
    isEncrypted: false,
    definition: V1_ID,
    raw: {},
  });

/** A prop of 1.0, with its field in 2.0 or the reason that there is none. */
export type V1Column = {
  prop: string;
  to: Slot | string;
  enumNames?: Map<string, string> | undefined;
};

export interface V1Layout {
  entity: string;
  entityId: string;
  key: V1Column & { to: Slot };
  lacksKey: boolean;
  /** Without the key. */
  columns: V1Column[];
}

/** Pages by offset, since how 1.0 sorts is unknown. A row that comes twice shows that others are missed. */
async function* pages(
  legacy: LegacyApi,
  { entity, entityId }: V1Layout,
  columns: V1Column[],
): AsyncGenerator<LegacyRow[]> {
  const [seen, props] = [new Set<string>(), columns.map(({ prop }) => prop)];
  for (let offset = 0; ;) {
    const rows = await legacy.rows(entityId, props, { limit: PAGE, offset });
    if (rows.length === 0) return;
    for (const { id } of rows) seen.add(id);
    offset += rows.length;
    if (seen.size < offset)
      throw new SuppaError(
        'bad_reply',
        `Suppa 1.0 gave a row of ${entity} twice, so its pages may have missed others.`,
        'Call again while nobody is changing that entity in 1.0.',
      );
    yield rows;
  }
}

async function readValue(
  context: ReadContext,
  row: SourceRow,
  column: V1Column,
  value: Json,
): Promise<void> {
  const { prop, to } = column;
  if (typeof to === 'string') {
    if (!isEmpty(value) && value !== '') row.lost.push({ field: prop, reason: to });
    return;
  }
  const lose = (): void =>
    void row.lost.push({
      field: to.name,
      reason: `the value does not fit a field of type ${to.field.type}`,
      example: `${quote(value)} (id ${row.id})`,
    });
  try {
    if (targetOf(to.field) === undefined)
      return void row.values.set(to, await plainFromV1(context, to.field, value));
    const links = isEnum(to.field)
      ? enumNames(value, column.enumNames ?? new Map<string, string>())
      : relatedIds(value);
    if (links.length > 1 && !isToMany(to.field)) lose();
    else row.links.set(to, links);
  } catch (error) {
    if (!hasCode(error, 'invalid_argument')) throw error;
    lose();
  }
}

export function v1Table(context: ReadContext, legacy: LegacyApi, layout: V1Layout): SourceTable {
  const { entity, key, lacksKey } = layout;
  const all = [key, ...layout.columns];
  const shown = new Set<string>();

  async function* read(columns: V1Column[]): AsyncGenerator<SourceRow[]> {
    for await (const page of pages(legacy, layout, columns)) {
      const rows: SourceRow[] = [];
      for (const given of page) {
        const row: SourceRow = { id: given.id, values: new Map(), links: new Map(), lost: [] };
        for (const column of columns) {
          const value = given[column.prop];
          if (value === undefined) continue;
          shown.add(column.prop);
          await readValue(context, row, column, value);
        }
        rows.push(row);
      }
      yield rows;
    }
  }

  return {
    entity,
    slots: all.flatMap(({ to }) => (typeof to === 'string' ? [] : to)),
    keys: [key.to],
    lacksKey,
    keyRows: () => read([key]),
    rows: () => read(all),
    unread: () =>
      all
        .filter(({ prop }) => shown.size > 0 && !shown.has(prop))
        .map(({ prop }) => ({ field: prop, reason: 'no row of 1.0 shows this field' })),
  };
}
