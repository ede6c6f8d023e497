import { idsIn, type Json } from '../../base/json.js';
import type { PlanContext, ReadContext } from '../../core/call/call-context.js';
import type { Steps } from '../../core/call/plan.js';
import { isSameContext, placedFields } from '../../core/read/field-sets.js';
import { rowsById } from '../../core/read/read-rows.js';
import { pointingAt, type Referrer } from '../../core/read/references.js';
import { scanRows } from '../../core/read/scan.js';
import { slotProjection, valueIn } from '../../core/read/slots.js';
import { link } from '../../core/write/fields/link-steps.js';
import { inChunks, writeRows } from '../../core/write/in-chunks.js';
import { updateOf, type UpdateStep } from '../../core/write/row-changes.js';
import { isSameValue } from '../../core/write/same-value.js';
import { isToMany } from '../../platform/field-kinds.js';
import type { Filter } from '../../platform/filters.js';
import type { Membership } from '../../ports/builder-api.js';
import type { Row } from '../../ports/records-api.js';
import type { FieldContext } from '../../ports/schema-api.js';

export interface Merge {
  entity: string;
  keep: number;
  merged: number[];
  /** Only the records that also match these are changed. */
  filters?: Filter[];
  /** The merged records are deleted already, so a plain filter may not see the links to them. */
  includeDeletedRelations?: boolean;
}

/** The records that point at the merged ones, but for those that are merged themselves. */
async function holdersOf(
  context: ReadContext,
  referrer: Referrer,
  { entity, merged, filters = [], includeDeletedRelations }: Merge,
): Promise<{ id: number }[]> {
  const holders: Row[] = [];
  for await (const rows of scanRows(context, referrer.entity, {
    filters: [...pointingAt(referrer, merged), ...filters],
    fields: {},
    includeDeletedRelations,
  }))
    holders.push(...rows);
  return holders.filter(({ id }) => referrer.entity !== entity || !merged.includes(id));
}

function repointed({ entity, slot }: Referrer, holder: Row, merge: Merge): Json {
  const isKept = entity === merge.entity && holder.id === merge.keep;
  // The kept record must not come to point at itself.
  const ids = idsIn([valueIn(holder, slot)].flat()).flatMap((id) =>
    !merge.merged.includes(id) ? id : isKept ? [] : merge.keep,
  );
  const rows = [...new Set(ids)].map((id) => ({ id }));
  return isToMany(slot.field) ? rows : (rows[0] ?? null);
}

/** A custom field is offered by context, so the kept record's context takes on those of the merged ones. */
export async function* offerCustomFields(
  context: PlanContext,
  { entity, slot }: Referrer,
  { keep, merged }: Merge,
): Steps<void> {
  if (!(await context.schemas.of(entity)).options.customFields) return;
  const kept = { field: slot.name, value: String(keep) };
  const isMerged = ({ field, value }: FieldContext): boolean =>
    field === slot.name && merged.includes(Number(value));
  const missing = (await placedFields(context, entity)).filter(
    ({ sets }) => sets.some(isMerged) && !sets.some((set) => isSameContext(set, kept)),
  );
  let membership: Membership = kept;
  // Not required there, since the kept record's own rows have no value for it.
  for (const { id } of missing)
    membership = { setIds: yield* link(context, entity, id, membership, undefined) };
}

/** Gives how many records it changed. Any refusal stops the merge, before anything is deleted. */
export async function* repoint(
  context: PlanContext,
  referrer: Referrer,
  merge: Merge,
): Steps<number> {
  const { entity, slot } = referrer;
  const query = { defaults: await slotProjection(context, [slot]), includeDeletedRelations: true };
  let count = 0;
  yield* inChunks(
    context,
    entity,
    await holdersOf(context, referrer, merge),
    async function* (chunk) {
      const steps: UpdateStep[] = [];
      for (const holder of (
        await rowsById(
          context,
          entity,
          chunk.map(({ id }) => id),
          query,
        )
      ).values()) {
        const value = repointed(referrer, holder, merge);
        if (isSameValue(slot.field, value, valueIn(holder, slot))) continue;
        const step = await updateOf(context, entity, holder, new Map([[slot, value]]));
        if (step) steps.push(step);
      }
      count += steps.length;
      yield* writeRows(context, entity, steps, async function* (step) {
        yield step;
      });
    },
  );
  return count;
}
