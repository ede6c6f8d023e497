import { idOf } from '../json.js';
import type { CallContext } from '../operation/call-context.js';
import type { Steps } from '../operation/plan.js';
import { onlyRow } from '../operation/plan.js';
import type { Membership } from '../ports/builder-api.js';
import type { Row } from '../ports/records-api.js';
import { where } from '../query/filters.js';
import { readRows } from '../query/read-rows.js';
import { isSameContext, LINKS, SETS, setsOf } from './field-sets.js';

export function readLinks(context: CallContext, fieldId: number, setIds: number[]): Promise<Row[]> {
  const filters = [where('field.id', '=', fieldId), where('set.id', 'in', setIds)];
  return readRows(context, LINKS, {
    filters,
    supporting: true,
    defaults: { required: true, set: { id: true } },
  });
}

async function* setIdsOf(
  context: CallContext,
  entity: string,
  membership: Membership,
): Steps<number[]> {
  if ('setIds' in membership) return membership.setIds;
  const known = (await setsOf(context, entity)).find((set) => isSameContext(set, membership));
  if (known) return [known.id];
  const row = {
    entity: { id: (await context.schemas.of(entity)).id },
    contextField: membership.field,
    contextValue: membership.value,
  };
  return [onlyRow(yield { kind: 'insert', entity: SETS, rows: [row], returning: {} }).id];
}

/** Puts a field into sets. Where it is in one already, only `required` may change. */
export async function* link(
  context: CallContext,
  entity: string,
  fieldId: number,
  membership: Membership,
  required: boolean | undefined,
): Steps<number[]> {
  const setIds = yield* setIdsOf(context, entity, membership);
  const links = await readLinks(context, fieldId, setIds);
  const rows = setIds
    .filter((id) => !links.some(({ set }) => idOf(set) === id))
    .map((id) => ({ set: { id }, field: { id: fieldId }, required: required ?? false }));
  if (rows.length > 0) yield { kind: 'insert', entity: LINKS, rows, returning: {} };
  for (const { id, required: was } of links) {
    if (required !== undefined && required !== was)
      yield { kind: 'update', entity: LINKS, id, values: { required }, before: { required: was } };
  }
  return setIds;
}
