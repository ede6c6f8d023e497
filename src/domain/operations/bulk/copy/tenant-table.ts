import { invalidArgument } from '../../../base/errors.js';
import { idOf, objectsIn, textAt, valueAt, type Json } from '../../../base/json.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { scanRows } from '../../../core/read/scan.js';
import { slotProjection, valueIn, type Slot } from '../../../core/read/slots.js';
import { titleFieldOf } from '../../../core/read/titles.js';
import { writableValue } from '../../../core/write/same-value.js';
import { isEnum, isOpaque, isToMany, targetOf } from '../../../platform/field-kinds.js';
import type { Filter } from '../../../platform/filters.js';
import type { Row } from '../../../ports/records-api.js';
import type { FieldSchema } from '../../../ports/schema-api.js';
import { entitySlots, isSetByTenant } from '../entity-slots.js';
import type { SourceId, SourceRow, SourceTable } from './source.js';

export interface TableRequest {
  entity: string;
  isPart: boolean;
  /** By default the title field, and for a tabular part all of the row's values. */
  keyNames: string[] | undefined;
  filters: Filter[];
  /** It is only pointed at, so a key need not be writable. */
  isLookUp?: boolean;
}

/** A field of the source, with the target's field for it or the reason that there is none. */
type Column = { from: Slot; to: Slot | string };

export const OWNER = 'owner';

export const isEmpty = (value: Json): boolean =>
  value === null || (Array.isArray(value) && value.length === 0);

/** Why this field of the target takes no copied value, if it does not. */
export function whyNotCopied(slot: Slot): string | undefined {
  if (isSetByTenant(slot)) return 'the tenant sets this field';
  return targetOf(slot.field) === 'Files' ? 'files are not copied' : undefined;
}

const kindOf = (field: FieldSchema): string =>
  [field.isList ? 'list of' : '', field.type, isEnum(field) ? '' : targetOf(field)]
    .filter(Boolean)
    .join(' ');

function counterpart(from: Slot, slots: Slot[], isAlwaysFit: boolean): Slot | string {
  const to = slots.find(({ name }) => name === from.name);
  if (!to) return 'the target has no such field';
  if (kindOf(from.field) !== kindOf(to.field))
    return `it is ${kindOf(from.field)} in the source and ${kindOf(to.field)} here`;
  return (isAlwaysFit ? undefined : whyNotCopied(to)) ?? to;
}

function keyNamed(entity: string, columns: Column[], name: string): Slot {
  const { to } =
    columns.find(({ from }) => from.name === name) ??
    columns.find(({ from }) => from.field.name === name) ??
    {};
  const refuse = (why: string): never => {
    throw invalidArgument(
      `${quote(name)} cannot be the key of ${entity}: ${why}`,
      `Name fields with one value that is the same on both tenants, as in key_fields_json={"${entity}": ["code"]}.`,
    );
  };
  if (to === undefined)
    return refuse(
      `no such field is copied.${nearestHint(
        name,
        columns.map(({ from }) => from.name),
      )}`,
    );
  if (typeof to === 'string') return refuse(`${to}.`);
  const isComparable =
    !isToMany(to.field) && (!isOpaque(to.field) || to.field.type === 'multi-language');
  return isComparable ? to : refuse('it cannot be compared.');
}

function linksIn({ field }: Slot, value: Json): SourceId[] {
  const live = objectsIn([value].flat()).filter((one) => valueAt(one, 'deletedAt') == null);
  return live.flatMap(
    (one): SourceId | [] => (isEnum(field) ? textAt(one, 'value') : idOf(one)) ?? [],
  );
}

function sourceRow(record: Row, columns: Column[]): SourceRow {
  const row: SourceRow = { id: record.id, values: new Map(), links: new Map(), lost: [] };
  for (const { from, to } of columns) {
    const value = valueIn(record, from);
    if (typeof to === 'string') {
      if (!isEmpty(value)) row.lost.push({ field: from.name, reason: to });
    } else if (valueAt(record, from.path[0] ?? '') === undefined)
      row.lost.push({ field: from.name, reason: 'the source does not show it' });
    else if (targetOf(to.field) === undefined) row.values.set(to, writableValue(to.field, value));
    else row.links.set(to, linksIn(to, value));
  }
  return row;
}

async function* read(
  source: ReadContext,
  entity: string,
  columns: Column[],
  filters: Filter[],
): AsyncGenerator<SourceRow[]> {
  const fields = await slotProjection(
    source,
    columns.map(({ from }) => from),
  );
  for await (const page of scanRows(source, entity, { fields, filters }))
    yield page.map((record) => sourceRow(record, columns));
}

async function idsMatching(
  source: ReadContext,
  { entity, filters }: TableRequest,
): Promise<Set<SourceId>> {
  const ids = new Set<SourceId>();
  for await (const page of scanRows(source, entity, { fields: {}, filters }))
    for (const { id } of page) ids.add(id);
  return ids;
}

/** One entity of another tenant. Nothing, where no key is given and it has no title field. */
export async function tenantTable(
  context: ReadContext,
  source: ReadContext,
  request: TableRequest,
): Promise<SourceTable | undefined> {
  const { entity, isPart, filters, isLookUp = false } = request;
  const [theirs, ours] = await Promise.all([
    entitySlots(source, entity),
    entitySlots(context, entity),
  ]);
  const isOwner = ({ name }: Slot): boolean => isPart && name === OWNER;
  const held = theirs.filter(
    (slot) =>
      slot.field.isClientField ||
      isOwner(slot) ||
      !isSetByTenant(slot) ||
      (isLookUp && slot.name !== 'id'),
  );
  const columns = held
    .filter(({ field }) => !field.isEncrypted)
    .map((from) => ({ from, to: counterpart(from, ours, isLookUp || isOwner(from)) }));

  const title = titleFieldOf(await context.schemas.of(entity));
  const names = isPart
    ? [OWNER, ...(request.keyNames ?? [])]
    : (request.keyNames ?? [title ?? []].flat());
  if (names.length === 0) return undefined;
  const keys = [...new Set(names.map((name) => keyNamed(entity, columns, name)))];
  const keyColumns = columns.filter(({ to }) => typeof to !== 'string' && keys.includes(to));
  return {
    entity,
    slots: columns.flatMap(({ to }) => (typeof to === 'string' ? [] : to)),
    keys,
    owner: isPart ? keys[0] : undefined,
    keyRows: () => read(source, entity, keyColumns, []),
    rows: () => read(source, entity, columns, filters),
    selection: filters.length > 0 ? () => idsMatching(source, request) : undefined,
    unread: () =>
      held
        .filter(({ field }) => field.isEncrypted)
        .map(({ name }) => ({ field: name, reason: 'encrypted values are not copied' })),
  };
}
