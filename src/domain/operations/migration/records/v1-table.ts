import { hasCode } from '../../../base/errors.js';
import type { Json } from '../../../base/json.js';
import { quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import type { SourceRow, SourceTable } from '../../../core/load/source.js';
import { ownSlot, type Slot } from '../../../core/read/slots.js';
import { isEnum, isToMany, targetOf, V1_ID_FIELD } from '../../../platform/field-kinds.js';
import type { LegacyApi, LegacyRow } from '../../../ports/legacy-api.js';
import type { FieldDefinition } from '../../../ports/schema-api.js';
import { emptyRow, isEmpty, type RecordRow } from '../../bulk/copy/tenant-table.js';
import { everyV1Row } from './v1-pages.js';
import { enumNames, plainFromV1, relatedIds } from './v1-values.js';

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
  /** It is only pointed at. */
  isLookUp?: boolean;
  /** Without the key. */
  columns: V1Column[];
}

/** `hasRows` is known once they have been read. */
export type V1Table = SourceTable & { hasRows: boolean };

async function readValue(
  context: ReadContext,
  row: RecordRow,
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

export function v1Table(context: ReadContext, legacy: LegacyApi, layout: V1Layout): V1Table {
  const { entity, key, lacksKey, isLookUp = false } = layout;
  const columns = [key, ...layout.columns];
  const shown = new Set<string>();
  async function rowOf(given: LegacyRow): Promise<SourceRow> {
    const row = { ...emptyRow(given.id), isOnlyMatched: isLookUp };
    for (const column of columns) {
      const value = given[column.prop];
      if (value === undefined) continue;
      shown.add(column.prop);
      await readValue(context, row, column, value);
    }
    return row;
  }
  return {
    entity,
    slots: columns.flatMap(({ to }) => (typeof to === 'string' ? [] : to)),
    keys: [[key.to]],
    lacksKey,
    get hasRows() {
      return shown.size > 0;
    },
    async *pages() {
      for await (const page of everyV1Row(
        legacy,
        layout,
        columns.map(({ prop }) => prop),
      ))
        yield Promise.all(page.map(rowOf));
    },
    unread: () =>
      columns
        .filter(({ prop }) => shown.size > 0 && !shown.has(prop))
        .map(({ prop }) => ({ field: prop, reason: 'no row of 1.0 shows this field' })),
  };
}
