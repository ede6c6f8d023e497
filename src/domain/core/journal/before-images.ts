import { valueAt, type JsonObject } from '../../base/json.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { valuesTableOf } from '../../platform/field-kinds.js';
import { where } from '../../platform/filters.js';
import type { BeforeImage } from '../../ports/journal.js';
import type { Arrangement } from '../../ports/records-api.js';
import type { CallContext } from '../call/call-context.js';
import type { Write } from '../call/plan.js';
import { getRow, readRows } from '../read/read-rows.js';
import { rowOf, slotProjection, slotsOf, valueIn } from '../read/slots.js';
import { ownerOfValuesTable } from '../read/values-table.js';
import { writableValue } from '../write/same-value.js';
import { formerHolders } from './former-holders.js';

type StepOf<Kind> = Extract<Write, { kind: Kind }>;

export const encryptedGap = (names: string[]): string =>
  `${names.join(', ')} is encrypted and never enters the journal, so undo cannot put it back.`;

export async function arrangedIds(
  context: CallContext,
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
  context: CallContext,
  { entity, id, values, before }: Omit<StepOf<'update'>, 'kind'>,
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
  };
  return secret.length > 0
    ? [update, { kind: 'gap', entity, reason: encryptedGap(secret) }]
    : [update];
}

/** Works out, before each step of one change, what would reverse it. */
export class BeforeImages {
  private readonly created = new Set<string>();
  private readonly ordered = new Set<string>();

  constructor(private readonly context: CallContext) {}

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
        return [{ kind: 'create', entity }];
      case 'update':
        // Undo goes backwards, so rows are taken back before they could be left with no holder.
        return [
          ...(await updateImages(this.context, step)),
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
