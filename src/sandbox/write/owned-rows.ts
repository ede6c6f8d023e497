import { badRequest } from '../refusal.js';
import { isToMany } from '../schema/model.js';
import { idsIn, type Table, type Values } from '../store/table.js';
import type { Tenant } from '../store/tenant.js';

export interface SplitWrite {
  stored: Values;
  /** Points the listed rows at their new owner, and releases the others. */
  relink: () => void;
}

/** The far side of a relation has no column: writing it changes the rows on the other side. */
export function splitOwnedRows(
  tenant: Tenant,
  table: Table,
  ownerId: number,
  values: Values,
): SplitWrite {
  const stored: Values = {};
  const steps: (() => void)[] = [];
  for (const [name, value] of Object.entries(values)) {
    const { inverse, relationTarget } = table.field(name);
    if (inverse === undefined || !relationTarget) stored[name] = value;
    else steps.push(planRelink(tenant.table(relationTarget), inverse, ownerId, idsIn(value)));
  }
  return { stored, relink: () => steps.forEach((step) => step()) };
}

function relinkLists(target: Table, inverse: string, ownerId: number, ids: number[]): void {
  for (const row of [
    ...target.referringTo(inverse, ownerId),
    ...ids.flatMap((id) => target.get(id) ?? []),
  ]) {
    const others = idsIn(row[inverse]).filter((id) => id !== ownerId);
    target.patch([row], { [inverse]: ids.includes(row.id) ? [...others, ownerId] : others });
  }
}

function planRelink(target: Table, inverse: string, ownerId: number, ids: number[]): () => void {
  if (isToMany(target.field(inverse))) return () => relinkLists(target, inverse, ownerId, ids);
  const released = target
    .referringTo(inverse, ownerId)
    .filter(({ id, deletedAt }) => deletedAt === null && !ids.includes(id));
  if (released.length > 0 && target.field(inverse).notNull) {
    throw badRequest(`Field "${inverse}" of ${target.entity.name} must not be null`);
  }
  return () => {
    target.patch(released, { [inverse]: null });
    target.patch(
      ids.flatMap((id) => target.get(id) ?? []),
      { [inverse]: ownerId },
    );
  };
}
