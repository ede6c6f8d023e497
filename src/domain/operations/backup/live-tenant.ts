import { hasCode, SuppaError, unlessRefused } from '../../base/errors.js';
import type { CallContext, ReadContext } from '../../core/call/call-context.js';
import { arrangedIds } from '../../core/journal/before-images.js';
import { EntityLists, isShared } from '../../core/policy/entity-lists.js';
import { entitySlots } from '../../core/read/entity-slots.js';
import { hiddenFromKey } from '../../core/read/explain-empty.js';
import { findRow } from '../../core/read/read-rows.js';
import type { Slot } from '../../core/read/slots.js';
import { hasSecretTitle, labelField, titleFieldOf } from '../../core/read/titles.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { targetOf } from '../../platform/field-kinds.js';
import type { DeletedScope } from '../../ports/records-api.js';
import type { EntitySummary } from '../../ports/schema-api.js';
import type { EntityShape, Snapshot } from '../snapshots/snapshot.js';

/** Faults that concern one entity or file, and leave the rest of a tenant to be read. */
export const isLocalFault = (error: unknown): error is SuppaError =>
  hasCode(
    error,
    ...(['forbidden', 'not_found', 'unknown_entity', 'unknown_field', 'unconfirmed'] as const),
    ...(['tenant_refused', 'tenant_error', 'bad_reply', 'timeout'] as const),
  );

/** The way to ask for deleted rows is assumed. Every tenant has enum values, which show whether it works. */
async function showsDeleted(context: ReadContext): Promise<boolean> {
  const query = { defaults: {}, deletedScope: 'deleted', supporting: true } as const;
  try {
    await findRow(context, 'Enums', query);
    return true;
  } catch (error) {
    if (hasCode(error, 'refused_by_policy', 'forbidden')) return true;
    if (hasCode(error, 'unconfirmed', 'tenant_refused')) return false;
    throw error;
  }
}

/** The tenant as it is now. */
export class LiveTenant implements Snapshot {
  private readonly lists: EntityLists;
  private readonly shapes = new Map<string, Promise<EntityShape>>();

  private constructor(
    readonly context: CallContext,
    readonly everyRow: DeletedScope,
    readonly listed: EntitySummary[],
  ) {
    this.lists = new EntityLists(context.policy, context.schemas, context.records);
  }

  static async open(context: CallContext): Promise<LiveTenant> {
    const [listed, hasDeleted] = await Promise.all([
      context.schemas.entities({ fresh: true }),
      showsDeleted(context),
    ]);
    return new LiveTenant(context, hasDeleted ? 'all' : 'active', listed);
  }

  /** The entity, then its owner, then the owner of that. */
  lineOf(entity: string): Promise<string[]> {
    return this.lists.lineOf(entity);
  }

  async shapeOf(entity: string): Promise<EntityShape | string> {
    if (!this.listed.some(({ name }) => name === entity)) return 'the tenant has no such entity';
    try {
      return await this.describe(entity);
    } catch (error) {
      if (isLocalFault(error)) return error.message;
      throw error;
    }
  }

  describe(entity: string): Promise<EntityShape> {
    const shape = this.shapes.get(entity) ?? this.readShape(entity);
    this.shapes.set(entity, shape);
    return shape;
  }

  orderOf(page: number): Promise<number[]> {
    return arrangedIds(this.context, BLOCKS, { field: 'page', id: page });
  }

  private async readShape(entity: string): Promise<EntityShape> {
    const { context, listed } = this;
    // An integrator key is shown no rows, which would pass for there being none.
    const hidden = await hiddenFromKey(context, (await this.lineOf(entity)).at(-1) ?? entity);
    if (hidden !== undefined) throw new SuppaError('forbidden', hidden, hidden);
    const all = await entitySlots(context, entity);
    const slots = all.filter(({ name, field }) => name !== 'id' && !field.isEncrypted);
    const schema = await context.schemas.of(entity);
    return {
      entity,
      title: schema.title,
      titleField: hasSecretTitle(schema) ? undefined : titleFieldOf(schema),
      owner: (await this.lineOf(entity))[1],
      isTabularPart: schema.isTabularPart === true,
      isClientEntity: listed.some(({ name, isClientEntity }) => isClientEntity && name === entity),
      slots: await Promise.all(slots.map((slot) => this.labelled(slot))),
    };
  }

  /** A related record's title is kept beside its id, unless it is hidden or encrypted. */
  private async labelled(slot: Slot): Promise<Slot> {
    const [{ schemas }, target] = [this.context, targetOf(slot.field)];
    if (target === undefined) return slot;
    const name = target === 'Files' ? 'fileName' : await labelField(slot.field, schemas);
    const fields = isShared(target) ? [] : (await unlessRefused(schemas.of(target)))?.fields;
    const isOpen = fields?.every((field) => field.name !== name || !field.isEncrypted);
    return { ...slot, field: { ...slot.field, targetTitleField: isOpen ? name : undefined } };
  }
}
