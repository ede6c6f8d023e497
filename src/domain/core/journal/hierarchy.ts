import { inBatches } from '../../base/batches.js';
import { unlessRefused } from '../../base/errors.js';
import { idOf, type JsonObject } from '../../base/json.js';
import { idRanges } from '../../base/text/quote.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { where } from '../../platform/filters.js';
import type { CallContext } from '../call/call-context.js';
import { findRow, scanRows, type RowQuery } from '../read/read-rows.js';

export type Rows = { entity: string; ids: number[] };

type Reversion = { entity: string; id: number; values: JsonObject };

const IDS_AT_ONCE = 500;

/** Rows that people reach only through their holder. */
const HELD = [
  { holder: 'Docs', entity: 'Pages', field: 'doc' },
  { holder: 'Pages', entity: 'Pages', field: 'parent' },
  { holder: 'Pages', entity: BLOCKS, field: 'page' },
  { holder: BLOCKS, entity: BLOCKS, field: 'parent' },
  { holder: 'Tasks', entity: 'Tasks', field: 'parent' },
  { holder: 'Tasks', entity: 'TasksComments', field: 'owner' },
];

async function idsHeldBy(
  context: CallContext,
  { entity, field }: (typeof HELD)[number],
  holders: number[],
): Promise<number[]> {
  const ids: number[] = [];
  for (const some of inBatches(holders, IDS_AT_ONCE)) {
    const query = { filters: [where(`${field}.id`, 'in', some)], fields: {} };
    for await (const rows of scanRows(context, entity, query))
      ids.push(...rows.map(({ id }) => id));
  }
  return ids;
}

/** Adding to a holder does not touch it, so its own stamps do not show that it has been filled. */
export async function strandedWarnings(
  context: CallContext,
  remove: Rows[],
  revert: Reversion[],
): Promise<string[]> {
  const going = (entity: string): number[] =>
    remove.flatMap((rows) => (rows.entity === entity ? rows.ids : []));
  const warnings = HELD.map(async (held) => {
    const { holder, entity, field } = held;
    const moved = revert.filter((one) => one.entity === entity && field in one.values);
    const handled = new Set([...going(entity), ...moved.map(({ id }) => id)]);
    const ids = (await unlessRefused(idsHeldBy(context, held, going(holder)))) ?? [];
    const left = ids.filter((id) => !handled.has(id));
    return left.length === 0
      ? []
      : `What it deletes in ${holder} holds ${entity} ${idRanges(left)}. They are not deleted, but may be hidden until that is restored.`;
  });
  return (await Promise.all(warnings)).flat();
}

/** The rows that their old parents would put inside themselves, where no tree would show them. */
export async function loopingIds(
  context: CallContext,
  entity: string,
  reversions: Reversion[],
): Promise<number[]> {
  const moving = reversions.filter(({ values }) => 'parent' in values);
  if (moving.length === 0) return [];
  if ((await context.schemas.field(entity, 'parent'))?.relationTarget !== entity) return [];
  const parents = new Map(moving.map(({ id, values }) => [id, idOf(values.parent)]));
  async function parentOf(id: number): Promise<number | undefined> {
    const query: RowQuery = { filters: [where('id', '=', id)], defaults: { parent: { id: true } } };
    if (!parents.has(id)) parents.set(id, idOf((await findRow(context, entity, query))?.parent));
    return parents.get(id);
  }
  const looping: number[] = [];
  for (const { id } of moving) {
    const above = new Set<number>();
    for (let at = await parentOf(id); at !== undefined && !above.has(at); at = await parentOf(at))
      above.add(at);
    if (above.has(id)) looping.push(id);
  }
  return looping;
}
