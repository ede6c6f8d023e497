import { badRequest } from '../refusal.js';
import { idsIn } from '../store/table.js';
import type { Table, Values } from '../store/table.js';
import type { Tenant } from '../store/tenant.js';

export interface SplitWrite {
  stored: Values;
  /** Points the listed rows at their new owner, and releases the others. */
  relink: () => void;
}

/** A one-to-many has no column: writing it changes the rows on the other side. */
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

function planRelink(target: Table, inverse: string, ownerId: number, ids: number[]): () => void {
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
