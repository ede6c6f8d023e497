import { LINKS, SETS } from '../../../platform/entity-names.js';
import type { Membership } from '../../../ports/builder-api.js';
import type { FieldLink } from '../../../ports/codecs.js';
import type { ReadContext } from '../../call/call-context.js';
import { onlyRow, type Steps } from '../../call/plan.js';
import { isSameContext, readSetRows, setsOf } from '../../read/field-sets.js';

export function readLinks(
  context: ReadContext,
  fieldId: number,
  setIds: number[],
): Promise<FieldLink[]> {
  return readSetRows(context, context.codecs.fieldSets.links(fieldId, setIds));
}

async function* setIdsOf(
  context: ReadContext,
  entity: string,
  membership: Membership,
): Steps<number[]> {
  if ('setIds' in membership) return membership.setIds;
  const known = (await setsOf(context, entity)).find((set) => isSameContext(set, membership));
  if (known) return [known.id];
  const row = context.codecs.fieldSets.setRow((await context.schemas.of(entity)).id, membership);
  return [onlyRow(yield { kind: 'insert', entity: SETS, rows: [row], returning: {} }).id];
}

/** Puts a field into sets. Where it is in one already, only `required` may change. */
export async function* link(
  context: ReadContext,
  entity: string,
  fieldId: number,
  membership: Membership,
  required: boolean | undefined,
): Steps<number[]> {
  const setIds = yield* setIdsOf(context, entity, membership);
  const links = await readLinks(context, fieldId, setIds);
  const codec = context.codecs.fieldSets;
  const rows = setIds
    .filter((setId) => !links.some((one) => one.setId === setId))
    .map((setId) => codec.linkRow({ setId, fieldId, required: required ?? false }));
  if (rows.length > 0) yield { kind: 'insert', entity: LINKS, rows, returning: {} };
  for (const { id, required: was } of links) {
    if (required !== undefined && required !== was)
      yield {
        kind: 'update',
        entity: LINKS,
        id,
        values: codec.linkRow({ required }),
        before: codec.linkRow({ required: was }),
      };
  }
  return setIds;
}
