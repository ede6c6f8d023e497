import { invalidArgument } from '../../../base/errors.js';
import { idOf, objectsIn, textAt, valueAt, type Json } from '../../../base/json.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { canBeKey, isUnique } from '../../../core/load/keys.js';
import type { SourceId, SourceRow, SourceTable } from '../../../core/load/source.js';
import { entitySlots, isSetByTenant } from '../../../core/read/entity-slots.js';
import { scanRows } from '../../../core/read/scan.js';
import { slotProjection, valueIn, type Slot } from '../../../core/read/slots.js';
import { titleFieldOf } from '../../../core/read/titles.js';
import { writableValue } from '../../../core/write/same-value.js';
import { isEnum, OWNER, targetOf } from '../../../platform/field-kinds.js';
import type { Filter } from '../../../platform/filters.js';
import type { Row } from '../../../ports/records-api.js';
import type { FieldSchema } from '../../../ports/schema-api.js';

export interface TableRequest {
  entity: string;
  isPart: boolean;
  /** By default each unique field and then the title field. A tabular row needs none. */
  keyNames: string[] | undefined;
  filters: Filter[];
  /** It is only pointed at, so a key need not be writable. */
  isLookUp?: boolean;
}

/** A field of the source, with the target's field for it or the reason that there is none. */
type Column = { from: Slot; to: Slot | string };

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
  return canBeKey(to) ? to : refuse('it cannot be compared.');
}

function linksIn({ field }: Slot, value: Json): SourceId[] {
  const live = objectsIn([value].flat()).filter((one) => valueAt(one, 'deletedAt') == null);
  return live.flatMap(
    (one): SourceId | [] => (isEnum(field) ? textAt(one, 'value') : idOf(one)) ?? [],
  );
}

export type RecordRow = SourceRow & Required<Pick<SourceRow, 'links' | 'lost'>>;

export const emptyRow = (id: SourceId): RecordRow => ({
  id,
  values: new Map(),
  links: new Map(),
  lost: [],
});

function sourceRow(record: Row, columns: Column[]): SourceRow {
  const row: RecordRow = emptyRow(record.id);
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

function defaultKeys(entity: string, columns: Column[], title: string | undefined): Slot[][] {
  const unique = columns.flatMap(({ from, to }) =>
    typeof to !== 'string' && isUnique(to) && !isSetByTenant(to) && !isSetByTenant(from) ? to : [],
  );
  const isUsable = columns.some(({ from, to }) => from.name === title && typeof to !== 'string');
  const named =
    title !== undefined && (isUsable || unique.length === 0)
      ? [keyNamed(entity, columns, title)]
      : [];
  return [...new Set([...unique, ...named])].map((slot) => [slot]);
}

/** One entity of another tenant. Nothing, where it has no key. */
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

  const title = isPart ? undefined : titleFieldOf(await context.schemas.of(entity));
  const named = (names: string[]): Slot[] => [
    ...new Set(names.map((name) => keyNamed(entity, columns, name))),
  ];
  const owner = isPart ? named([OWNER]) : [];
  const keys = request.keyNames
    ? [named([...owner.map(({ name }) => name), ...request.keyNames])]
    : defaultKeys(entity, columns, title);
  if (keys.length === 0 && !isPart) return undefined;
  const keyColumns = columns.filter(({ to }) => typeof to !== 'string' && keys.flat().includes(to));
  return {
    entity,
    slots: columns.flatMap(({ to }) => (typeof to === 'string' ? [] : to)),
    keys,
    owner: owner[0],
    // The rows that a filter leaves out are matched too: a key that two rows share says nothing about either.
    async *pages() {
      const copied = new Set<SourceId>();
      for await (const page of isLookUp ? [] : read(source, entity, columns, filters)) {
        if (filters.length > 0) for (const { id } of page) copied.add(id);
        yield page;
      }
      if (!isLookUp && filters.length === 0) return;
      for await (const page of read(source, entity, keyColumns, []))
        yield page.flatMap((row) => (copied.has(row.id) ? [] : { ...row, isOnlyMatched: true }));
    },
    unread: () =>
      held
        .filter(({ field }) => field.isEncrypted)
        .map(({ name }) => ({ field: name, reason: 'encrypted values are not copied' })),
  };
}
