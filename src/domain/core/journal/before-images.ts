import { valueAt, type JsonObject } from '../../base/json.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { valuesTableOf } from '../../platform/field-kinds.js';
import { where } from '../../platform/filters.js';
import type { BeforeImage } from '../../ports/journal.js';
import type { Arrangement } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import type { Write } from '../call/plan.js';
import { getRow, readRows } from '../read/read-rows.js';
import { rowOf, slotProjection, slotsOf, valueIn } from '../read/slots.js';
import { ownerOfValuesTable } from '../read/values-table.js';
import { writableValue } from '../write/same-value.js';
import { formerHolders } from './former-holders.js';
import { encryptedGap } from './no-undo.js';
import { closingsOf, movesTask } from './task-closings.js';

type StepOf<Kind> = Extract<Write, { kind: Kind }>;

export async function arrangedIds(
  context: ReadContext,
  entity: string,
  within: Arrangement,
): Promise<number[]> {
  const query = {
    filters: [where(`${within.field}.id`, '=', within.id)],
    arranged: within,
    defaults: {},
  };
  return (await readRows(context, entity, query, { limit: Infinity, offset: 0 })).map(
    ({ id }) => id,
  );
}

export async function updateImages(
  context: ReadContext,
  { entity, id, values, before }: Omit<StepOf<'update'>, 'kind'>,
  implied?: JsonObject,
): Promise<BeforeImage[]> {
  const slots = await slotsOf(context, entity, values);
  const kept = slots.filter(({ field }) => !field.isEncrypted);
  const secret = slots.filter(({ field }) => field.isEncrypted).map(({ name }) => name);
  // A plan from a plugin may not say what it replaces, and undo must not take that for null.
  const isTold = kept.every(({ path }) => valueAt(before, ...path) !== undefined);
  const old = isTold
    ? before
    : await getRow(context, entity, id, {
        defaults: await slotProjection(context, kept),
        includeDeletedRelations: true,
      });
  const imageOf = (row: JsonObject): JsonObject =>
    rowOf(kept, (slot) => writableValue(slot.field, valueIn(row, slot)));
  const update: BeforeImage = {
    kind: 'update',
    entity,
    id,
    before: imageOf(old),
    after: imageOf(values),
    ...(implied && { implied }),
  };
  return secret.length > 0
    ? [update, { kind: 'gap', entity, reason: encryptedGap(secret).text }]
    : [update];
}

/** Works out, before each step of one change, what would reverse it. */
export class BeforeImages {
  private readonly created = new Set<string>();
  private readonly ordered = new Set<string>();

  private closings: Promise<Map<number, JsonObject>> | undefined;

  constructor(
    private readonly context: ReadContext,
    /** By entity, the existing rows that the change will write. */
    private readonly touched: Map<string, Set<number>>,
  ) {}

  noteCreated(entity: string, ids: number[]): void {
    // Only blocks are arranged, and an import should not fill memory with its ids.
    if (entity === BLOCKS) for (const id of ids) this.created.add(`${entity} ${id}`);
  }

  async of(step: Exclude<Write, { kind: 'build' | 'upload' }>): Promise<BeforeImage[]> {
    const { entity } = step;
    switch (step.kind) {
      case 'insert':
        return [
          { kind: 'create', entity },
          ...(await formerHolders(this.context, entity, step.rows)),
        ];
      case 'copy':
        return [{ kind: 'create', entity, isCopy: true }];
      case 'update':
        // Undo goes backwards, so rows are taken back before they could be left with no holder.
        return [
          ...(await updateImages(this.context, step, await this.impliedBy(step))),
          ...(await formerHolders(this.context, entity, [step.values], step.id)),
        ];
      case 'move':
        return this.placesOf(step);
      case 'remove':
        return [...(await this.placesOf(step)), { kind: 'remove', entity, ids: step.ids }];
      case 'restore':
        // The platform deletes a row of custom values along with its record.
        return entity.endsWith(valuesTableOf('')) &&
          (await ownerOfValuesTable(this.context, entity))
          ? []
          : [{ kind: 'restore', entity, ids: step.ids }];
    }
  }

  /** Read once for all the tasks of a batch. */
  private async impliedBy({
    entity,
    id,
    values,
  }: StepOf<'update'>): Promise<JsonObject | undefined> {
    if (!movesTask(entity, values)) return undefined;
    this.closings ??= closingsOf(this.context, [...(this.touched.get(entity) ?? [])]);
    return (await this.closings).get(id);
  }

  private async placesOf({
    entity,
    ids,
    within,
  }: StepOf<'move' | 'remove'>): Promise<BeforeImage[]> {
    const old = ids.filter((id) => !this.created.has(`${entity} ${id}`));
    if (!within || old.length === 0) return [];
    const key = `${entity} ${within.field} ${within.id}`;
    // The order from before the first move serves for all of them.
    const order = this.ordered.has(key) ? [] : await arrangedIds(this.context, entity, within);
    this.ordered.add(key);
    return [{ kind: 'move', entity, ids: old, within, order }];
  }
}
