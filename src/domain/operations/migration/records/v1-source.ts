import { SuppaError } from '../../../base/errors.js';
import type { CallContext, ReadContext } from '../../../core/call/call-context.js';
import { claimEntities } from '../../../core/load/load.js';
import type { SourceTable } from '../../../core/load/source.js';
import { isSetByTenant } from '../../../core/read/entity-slots.js';
import { ownSlot, type Slot } from '../../../core/read/slots.js';
import { titleFieldOf } from '../../../core/read/titles.js';
import { fieldTypeNamed } from '../../../core/write/fields/field-types.js';
import { isEnum, OWNER, targetOf } from '../../../platform/field-kinds.js';
import type { LegacyApi, LegacyProp } from '../../../ports/legacy-api.js';
import type { RecordSource } from '../../bulk/copy/plan-copy.js';
import { isForFiles, SET_BY_TENANT } from '../../bulk/copy/tenant-table.js';
import {
  finalName,
  finalNames,
  isUnsettled,
  type PlannedEntity,
  type PlannedField,
} from '../migration-plan.js';
import { planFromV1, v1IdsByName } from '../plan-from-v1.js';
import { recognised } from '../recognise.js';
import { futureIdSlot, V1_ID, v1Table, type V1Column, type V1Table } from './v1-table.js';

/** Why this field takes no value from 1.0, if it does not. */
function whyNotCopied(slot: Slot): string | undefined {
  if (isSetByTenant(slot)) return SET_BY_TENANT;
  return isForFiles(slot) ? 'files are not copied' : undefined;
}

/** The props by which 1.0 may name a user, a tag or a record. */
const NAME_PROPS = ['full_name', 'name', 'title'];
/** Assumed: how a tabular row names its record, where no relation points at the owning entity. */
const OWNER_PROPS = ['owner', 'owner_id'];

interface Migration {
  context: ReadContext;
  legacy: LegacyApi;
  /** The 1.0 id of each entity, by its name in 2.0. */
  ids: Map<string, string>;
  nameOf: ReturnType<typeof finalNames>;
}

async function slotsOf({ schemas }: ReadContext, entity: string): Promise<Map<string, Slot>> {
  const { fields } = await schemas.of(entity, { fresh: true });
  return new Map(fields.map((field) => [field.name, ownSlot(field)]));
}

function slotFor(
  field: PlannedField | undefined,
  slots: Map<string, Slot>,
  { nameOf }: Migration,
): Slot | string {
  if (!field) return 'its type has no match in 2.0';
  const slot = isUnsettled(field) ? undefined : slots.get(finalName(field));
  if (!slot || slot.name === V1_ID.name) return '2.0 has no field that is surely this one';
  const isSameTarget = field.target === undefined || nameOf(field.target) === targetOf(slot.field);
  const isLinked = field.target !== undefined || field.values !== undefined;
  const isSameKind = isLinked
    ? fieldTypeNamed(field.type)?.type === slot.field.type
    : targetOf(slot.field) === undefined;
  return (
    whyNotCopied(slot) ??
    (isSameTarget && isSameKind ? slot : `${slot.name} is another kind of field in 2.0`)
  );
}

async function columnOf(prop: LegacyProp, to: Slot | string, legacy: LegacyApi): Promise<V1Column> {
  if (
    typeof to === 'string' ||
    !isEnum(to.field) ||
    prop.enumId === undefined ||
    prop.items?.length
  )
    return { prop: prop.name, to };
  const values = await legacy.enumValues(prop.enumId);
  return { prop: prop.name, to, enumNames: new Map(values.map(({ id, name }) => [id, name])) };
}

function ownerProp(props: LegacyProp[], ownerId: string | undefined): LegacyProp | undefined {
  const [pointing, other] = props.filter(
    ({ relation }) => relation && relation.targetId === ownerId,
  );
  return props.find(({ name }) => OWNER_PROPS.includes(name)) ?? (other ? undefined : pointing);
}

function idSlotOf(entity: string, slots: Map<string, Slot>): Slot | undefined {
  const slot = slots.get(V1_ID.name);
  if (!slot || (slot.field.type === 'text' && !whyNotCopied(slot))) return slot;
  throw new SuppaError(
    'conflict',
    `${entity}.${V1_ID.name} is not a writable text field, so it cannot hold the ids of 1.0.`,
    'Rename that field, or leave the entity out.',
  );
}

async function copiedTable(
  migration: Migration,
  planned: PlannedEntity,
): Promise<V1Table | string> {
  const { context, legacy, ids } = migration;
  const entity = finalName(planned);
  // The policy leaves it out of the listing, which would pass for an entity that is yet to be made.
  if (!(await context.isVisible(entity)))
    return 'SUPPA_ALLOWED_ENTITIES or SUPPA_DENIED_ENTITIES hides it';
  const present = (await context.schemas.entities()).find(({ name }) => name === entity);
  if (isUnsettled(planned) || !present?.isClientEntity)
    return '2.0 has no entity that is surely this one';

  const entityId = ids.get(entity) ?? '';
  const [props, slots] = await Promise.all([legacy.props(entityId), slotsOf(context, entity)]);
  const columns: V1Column[] = [];
  for (const prop of props.filter(({ isSystem }) => !isSystem)) {
    const field = planned.fields.find(({ v1Name }) => v1Name === prop.name);
    columns.push(await columnOf(prop, slotFor(field, slots, migration), legacy));
  }
  const owner = present.isTabularPart ? slots.get(OWNER) : undefined;
  if (owner) {
    const prop = ownerProp(props, ids.get(targetOf(owner.field) ?? ''));
    if (!prop) return '1.0 does not say which record each of its rows belongs to';
    // A row without its record would be in no table.
    const definition = { ...owner.field.definition, required: true };
    columns.push({ prop: prop.name, to: ownSlot({ ...owner.field, definition }) });
  }
  const idSlot = idSlotOf(entity, slots);
  const key = { prop: 'id', to: idSlot ?? futureIdSlot() };
  return v1Table(context, legacy, { entity, entityId, key, lacksKey: !idSlot, columns });
}

/** By the 1.0 id where an earlier run has brought the rows, and otherwise by name. */
async function lookUp(
  { context, legacy, ids }: Migration,
  entity: string,
): Promise<SourceTable | string> {
  const [entityId, slots] = [ids.get(entity), await slotsOf(context, entity)];
  if (entityId === undefined) return `1.0 has no entity for ${entity}`;
  const layout = { entity, entityId, lacksKey: false, isLookUp: true, columns: [] };
  const idSlot = slots.get(V1_ID.name);
  if (idSlot) return v1Table(context, legacy, { ...layout, key: { prop: 'id', to: idSlot } });

  const to = slots.get(titleFieldOf(await context.schemas.of(entity)) ?? '');
  const props = (await legacy.props(entityId)).map(({ name }) => name);
  const prop = [to?.name ?? '', ...NAME_PROPS].find((name) => props.includes(name));
  return to && prop !== undefined
    ? v1Table(context, legacy, { ...layout, key: { prop, to } })
    : `${entity} has no name to match by: migrate its records too`;
}

/** The 1.0 tenant, under the names that migrate_entities_from_v1 gives or recognises. */
export async function v1Source(
  context: CallContext,
  wanted: string[] | undefined,
): Promise<Omit<RecordSource, 'tables'> & { tables: V1Table[] }> {
  const plan = await recognised(context, await planFromV1(context, wanted, false));
  const nameOf = finalNames([...plan.entities, ...plan.others]);
  const ids = new Map(
    [...(await v1IdsByName(context))].map(([name, id]) => [nameOf(name) ?? name, id]),
  );
  const migration = { context, legacy: await context.legacy(), ids, nameOf };

  // Before any field is read, since a call that is under way may be adding the one for the id.
  await claimEntities(context, plan.entities.map(finalName));
  context.schemas.forget();

  const [tables, skipped]: [V1Table[], RecordSource['skipped']] = [[], []];
  for (const planned of plan.entities) {
    const table = await copiedTable(migration, planned);
    if (typeof table === 'string') skipped.push({ entity: finalName(planned), reason: table });
    else tables.push(table);
  }
  if (tables.length === 0)
    throw new SuppaError(
      'not_found',
      `No records can be migrated. ${skipped
        .slice(0, 5)
        .map(({ entity, reason }) => `${entity}: ${reason}.`)
        .join(' ')}`,
      'migrate_entities_from_v1 makes the entities that 2.0 lacks.',
    );
  return {
    name: 'Suppa 1.0',
    holdsRecords: true,
    tables,
    skipped,
    lookUp: (entity) => lookUp(migration, entity),
  };
}
