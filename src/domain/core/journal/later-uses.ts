import { inBatches, ROWS_AT_ONCE } from '../../base/batches.js';
import { unlessRefused } from '../../base/errors.js';
import { idsIn, valueAt } from '../../base/json.js';
import { BLOCKS, MENU_ITEMS, WORKSPACES } from '../../platform/entity-names.js';
import { projectionOfPath } from '../../platform/projection.js';
import type { ReadContext } from '../call/call-context.js';
import { pointingAt, referrersIn, type Referrer } from '../read/references.js';
import { scanRows } from '../read/scan.js';
import { valueIn } from '../read/slots.js';
import type { Rows } from './hierarchy.js';
import type { Reversion } from './revert-values.js';

// Whether the records that a change made have been put to use since, so that deleting them would lose work.

/** The platform's own tables that people fill. Its others, such as a history, point at any record. */
const FILLED_BY_PEOPLE = ['Tasks', 'Pages', BLOCKS, MENU_ITEMS, WORKSPACES];

/** A row that points at a record through one of these belongs to it. */
const HOLDING_FIELDS = ['owner', 'doc', 'page', 'parent'];

type Link = { from: string; to: string; field: string };

export type Use = { entity: string; id: number; reason: string };

const keyOf = (entity: string, id: number): string => `${entity} ${id}`;

async function referrersTo(
  context: ReadContext,
  target: string,
  isCopy: boolean,
): Promise<Referrer[]> {
  const found = (await context.schemas.entities()).map(async ({ name, parent }) => {
    const isPart = parent !== undefined || name.endsWith('Comments');
    if (isCopy && parent === target) return [];
    const referrers = (await unlessRefused(referrersIn(context, name, target))) ?? [];
    const isByPeople = isPart || FILLED_BY_PEOPLE.includes(name);
    return referrers.filter(({ slot }) => isByPeople || slot.field.isClientField);
  });
  return (await Promise.all(found)).flat();
}

async function linksThrough(context: ReadContext, referrer: Referrer, rows: Rows): Promise<Link[]> {
  const { entity, slot } = referrer;
  const [links, wanted]: [Link[], Set<number>] = [[], new Set(rows.ids)];
  const fields = projectionOfPath(`${slot.name}.id`);
  for (const some of inBatches(rows.ids, ROWS_AT_ONCE))
    for await (const page of scanRows(context, entity, {
      filters: pointingAt(referrer, some),
      fields,
    }))
      for (const { id, ...row } of page)
        for (const to of idsIn([valueIn(row, slot)].flat()).filter((one) => wanted.has(one)))
          links.push({ from: keyOf(entity, id), to: keyOf(rows.entity, to), field: slot.name });
  return links;
}

/** Without the links that the undo itself takes away. */
async function linksTo(
  context: ReadContext,
  made: Rows[],
  { copied, revert }: Undoing,
): Promise<Link[]> {
  const reverted = new Map(revert.map(({ entity, id, before }) => [keyOf(entity, id), before]));
  const links = made.map(async (rows) => {
    const referrers = await referrersTo(context, rows.entity, copied.includes(rows.entity));
    return Promise.all(referrers.map((one) => unlessRefused(linksThrough(context, one, rows))));
  });
  return (await Promise.all(links))
    .flat()
    .flatMap((some) => some ?? [])
    .filter(({ from, field }) => valueAt(reverted.get(from), ...field.split('.')) === undefined);
}

interface Undoing {
  /** The rows that the change made, and all that undo would delete. */
  made: Rows[];
  remove: Rows[];
  edited: Rows[];
  /** The entities in which the change made a copy. */
  copied: string[];
  revert: Reversion[];
}

/** `used` were edited or linked to. `bound` would have to stay if those do. */
export async function laterUses(
  context: ReadContext,
  undoing: Undoing,
): Promise<{ used: Use[]; bound: Use[] }> {
  const rowsIn = (groups: Rows[]): [string, { entity: string; id: number }][] =>
    groups.flatMap(({ entity, ids }) =>
      ids.map((id): [string, Omit<Use, 'reason'>] => [keyOf(entity, id), { entity, id }]),
    );
  const going = new Map(rowsIn(undoing.remove));
  const staying = new Map<string, Use>();
  const stay = (key: string, reason: string): void => {
    const row = going.get(key);
    if (row && !staying.has(key)) staying.set(key, { ...row, reason });
  };
  for (const [key] of rowsIn(undoing.edited)) stay(key, 'edited since it was made');
  const links = await linksTo(context, undoing.made, undoing);
  for (const { from, to, field } of links)
    if (!going.has(from)) stay(to, `${from} points at it through ${field}`);
  const used = [...staying.values()];
  for (let known = 0; known < staying.size;) {
    known = staying.size;
    for (const { from, to, field } of links) {
      if (staying.has(from)) stay(to, `${from}, which stays, points at it`);
      if (staying.has(to) && HOLDING_FIELDS.includes(field))
        stay(from, `it belongs to ${to}, which stays`);
    }
  }
  return { used, bound: [...staying.values()].slice(used.length) };
}
