import { invalidArgument } from '../../../base/errors.js';
import {
  idOf,
  objectsIn,
  textAt,
  valueAt,
  type Json,
  type JsonObject,
} from '../../../base/json.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { quote } from '../../../base/text/quote.js';
import type { FileContext, ReadContext } from '../../../core/call/call-context.js';
import { canBeKey, isUnique } from '../../../core/load/keys.js';
import type { SourceId, SourceRow, SourceTable } from '../../../core/load/source.js';
import { entitySlots, isSetByTenant } from '../../../core/read/entity-slots.js';
import { scanRows } from '../../../core/read/scan.js';
import { slotProjection, valueIn, type Slot } from '../../../core/read/slots.js';
import { titleFieldOf } from '../../../core/read/titles.js';
import { writableValue } from '../../../core/write/same-value.js';
import { isEnum, OWNER, targetOf } from '../../../platform/field-kinds.js';
import type { Filter } from '../../../platform/filters.js';
import { holdsMentions } from '../../../platform/mention-links.js';
import type { Row } from '../../../ports/records-api.js';
import type { FieldSchema } from '../../../ports/schema-api.js';
import { attachedIn, type Attached } from '../../files/file-fields.js';
import { tenantFile, type FileValue } from './source-files.js';

export interface TableRequest {
  entity: string;
  isPart: boolean;
  /** By default each unique field and then the title field. A tabular row needs none. */
  keyNames: string[] | undefined;
  filters: Filter[];
  /** It is only pointed at, so a key need not be writable. */
  isLookUp?: boolean;
  onlyAdds?: boolean;
  /** Is given each row's files, as the rows are read. */
  onFiles: (value: FileValue) => void;
}

/** A field of the source, with the target's field for it or the reason that there is none. */
type Column = { from: Slot; to: Slot | string };

export const isEmpty = (value: Json): boolean =>
  value === null || (Array.isArray(value) && value.length === 0);

export const SET_BY_TENANT = 'the tenant sets this field';

export const isForFiles = ({ field }: Slot): boolean => targetOf(field) === 'Files';

const kindOf = (field: FieldSchema): string =>
  [field.isList ? 'list of' : '', field.type, isEnum(field) ? '' : targetOf(field)]
    .filter(Boolean)
    .join(' ');

/** `to`, or why it cannot hold the values of `from`. */
export function fitting(from: Slot, to: Slot | undefined): Slot | string {
  if (!to) return 'the target has no such field';
  const [theirs, ours] = [kindOf(from.field), kindOf(to.field)];
  return theirs === ours ? to : `it is ${theirs} in the source and ${ours} here`;
}

function counterpart(from: Slot, slots: Slot[], isAlwaysFit: boolean): Slot | string {
  const to = fitting(
    from,
    slots.find(({ name }) => name === from.name),
  );
  return typeof to === 'string' || isAlwaysFit || !isSetByTenant(to) ? to : SET_BY_TENANT;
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
  return canBeKey(to) && !isForFiles(to) ? to : refuse('it cannot be compared.');
}

const liveIn = (value: Json): JsonObject[] =>
  objectsIn([value].flat()).filter(({ deletedAt }) => deletedAt == null);

function linksIn({ field }: Slot, value: Json): SourceId[] {
  return liveIn(value).flatMap(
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

type OnFiles = (record: Row, to: Slot, files: Attached[]) => void;

function sourceRow(record: Row, columns: Column[], onFiles: OnFiles): SourceRow {
  const row: RecordRow = emptyRow(record.id);
  for (const { from, to } of columns) {
    const value = valueIn(record, from);
    if (typeof to === 'string') {
      if (!isEmpty(value)) row.lost.push({ field: from.name, reason: to });
    } else if (valueAt(record, from.path[0] ?? '') === undefined)
      row.lost.push({ field: from.name, reason: 'the source does not show it' });
    else if (isForFiles(to)) onFiles(record, to, attachedIn(liveIn(value)));
    else if (targetOf(to.field) !== undefined) row.links.set(to, linksIn(to, value));
    else {
      row.values.set(to, writableValue(to.field, value));
      if (holdsMentions(value)) (row.mentions ??= []).push(to);
    }
  }
  return row;
}

async function* read(
  source: ReadContext,
  entity: string,
  columns: Column[],
  filters: Filter[],
  onFiles: OnFiles = () => undefined,
): AsyncGenerator<SourceRow[]> {
  const fields = await slotProjection(
    source,
    columns.map(({ from }) => from),
  );
  for await (const page of scanRows(source, entity, { fields, filters }))
    yield page.map((record) => sourceRow(record, columns, onFiles));
}

function defaultKeys(entity: string, columns: Column[], title: string | undefined): Slot[][] {
  const unique = columns.flatMap(({ from, to }) =>
    typeof to !== 'string' &&
    isUnique(to) &&
    !isForFiles(to) &&
    !isSetByTenant(to) &&
    !isSetByTenant(from)
      ? to
      : [],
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
  source: FileContext,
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
  const onFiles: OnFiles = ({ id: sourceId }, slot, attached) => {
    const files = attached.map((file) => tenantFile(source, file));
    if (files.length > 0) request.onFiles({ entity, sourceId, slot, files });
  };
  return {
    entity,
    onlyAdds: request.onlyAdds,
    slots: columns.flatMap(({ to }) => (typeof to === 'string' || isForFiles(to) ? [] : to)),
    keys,
    owner: owner[0],
    // The rows that a filter leaves out are matched too: a key that two rows share says nothing about either.
    async *pages() {
      const copied = new Set<SourceId>();
      for await (const page of isLookUp ? [] : read(source, entity, columns, filters, onFiles)) {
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
