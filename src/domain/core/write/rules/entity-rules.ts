import { unlessRefused } from '../../../base/errors.js';
import { idOf, type JsonObject } from '../../../base/json.js';
import { isSameName } from '../../../base/text/names.js';
import { AUTOMATIONS } from '../../../platform/entity-names.js';
import type { Row } from '../../../ports/records-api.js';
import type { ReadContext } from '../../call/call-context.js';
import { rowsById } from '../../read/read-rows.js';
import { deletedValuesRows } from '../../read/values-table.js';
import { keepUnpublished } from './automation-rule.js';
import { assertNameFree, whyNameTaken } from './form-rules.js';
import { placeNewTask } from './new-task-rule.js';
import { lastPagesAmong, pagesDeletedWith, type PageMoves } from './page-rules.js';
import { refuseParentLoop } from './parent-rule.js';
import { partsDeletedWith } from './part-rules.js';
import { alignStage } from './stage-rule.js';

/**
 * Rules that the platform leaves to its clients, applied whichever tool writes the entity. Gives
 * further values to write, or refuses. `record` is what is known of it, and is missing for a new one.
 */
export async function impliedValues(
  context: ReadContext,
  entity: string,
  values: JsonObject,
  record?: Row,
): Promise<JsonObject> {
  const id = record?.id;
  if (isSameName(entity, AUTOMATIONS)) return keepUnpublished(values, record);
  if (entity === 'Forms') await assertNameFree(context, values.name, id);
  if (entity !== 'Tasks') return {};
  if (id !== undefined) await refuseParentLoop(context, id, idOf(values.parent));
  const place = record ? {} : await placeNewTask(context, values);
  return { ...place, ...(await alignStage(context, { ...values, ...place }, record)) };
}

/** A write to one record that the tenant is known to refuse. */
export type Obstacle = { id: number; reason: string };

/** Those of the records that cannot be deleted.  */
export async function undeletable(
  context: ReadContext,
  entity: string,
  ids: number[],
  moves?: PageMoves,
): Promise<(Obstacle & { docId: number })[]> {
  if (entity !== 'Pages') return [];
  return (await lastPagesAmong(context, ids, moves)).map(({ id, docId }) => ({
    id,
    docId,
    reason: `it is the last page of doc ${docId}, and a doc cannot be left with none`,
  }));
}

/** Those of the deleted records that cannot come back. */
export async function unrestorable(
  context: ReadContext,
  entity: string,
  ids: number[],
): Promise<Obstacle[]> {
  if (entity !== 'Forms') return [];
  const forms = await unlessRefused(
    rowsById(context, entity, ids, { defaults: { name: true }, deletedScope: 'deleted' }),
  );
  const obstacles = [...(forms?.values() ?? [])].map(async ({ id, name }) => {
    const reason = await whyNameTaken(context, name, id);
    return reason === undefined ? [] : [{ id, reason }];
  });
  return (await Promise.all(obstacles)).flat();
}

/** What the platform deleted along with these deleted records, and does not restore with them. */
export async function deletedAlong(
  context: ReadContext,
  entity: string,
  ids: number[],
): Promise<{ entity: string; ids: number[] }[]> {
  const values = await deletedValuesRows(context, entity, ids);
  const pages = entity === 'Docs' ? await pagesDeletedWith(context, ids) : [];
  return [
    ...(pages.length > 0 ? [{ entity: 'Pages', ids: pages }] : []),
    ...(values ? [values] : []),
    ...(await partsDeletedWith(context, entity, ids)),
  ];
}
