import { textAt, type Json } from '../../base/json.js';
import { forAgent, forPerson, type Remark, type Wording } from '../../base/notices.js';
import { idRanges, listSome } from '../../base/text/quote.js';
import type { Projection } from '../../platform/projection.js';
import type { PlanContext, ReadContext } from '../call/call-context.js';
import { rowsById } from '../read/read-rows.js';
import type { Applied, Change } from './change.js';
import type { Rows } from './hierarchy.js';
import { laterUses, type Use } from './later-uses.js';
import { mergedMoves, type Moves } from './revert-order.js';
import { reshapingWarnings, revertSchema, swapWarnings, type Reshaping } from './revert-schema.js';
import { revertValues, type Conflict, type Reversion } from './revert-values.js';
import { isSchemaImage } from './schema-images.js';
import { movesTask, type Closing } from './task-closings.js';

/** What it takes, as the tenant stands now, to reverse a change. */
export interface Reversal {
  restore: Rows[];
  revert: Reversion[];
  /** What the tenant had set on the tasks whose stage goes back. */
  closings: Closing[];
  moves: Moves[];
  reshape: Reshaping[];
  remove: Rows[];
  conflicts: Conflict[];
  /** Why something of the change may remain, beside the conflicts. */
  doubts: Wording[];
  warnings: Remark[];
}

const STAMPS: Projection = { createdAt: true, updatedAt: true };

/** Whether each row was there before the change, for the rows that it made, deleted or restored. */
function existence(writes: Applied[]): Map<number, boolean> {
  const existed = new Map<number, boolean>();
  for (const write of writes.toReversed()) {
    const ids = write.kind === 'remove' || write.kind === 'restore' ? write.ids : write.created;
    if (write.kind !== 'move') for (const id of ids) existed.set(id, write.kind === 'remove');
  }
  return existed;
}

type Part = Pick<Reversal, 'restore' | 'revert' | 'reshape' | 'remove' | 'conflicts'> &
  Record<'made' | 'edited', Rows[]>;

async function reverseIn(context: ReadContext, entity: string, change: Change): Promise<Part> {
  const writes = change.writes.filter((write) => write.entity === entity);
  const existed = existence(writes);
  const live = await rowsById(context, entity, [...existed.keys()], { defaults: STAMPS });
  const ids = [...existed.keys()].sort((a, b) => a - b);
  const restore = ids.filter((id) => existed.get(id) && !live.has(id));
  const remove = ids.filter((id) => !existed.get(id) && live.has(id));
  const created = new Set(writes.flatMap((write) => write.created));
  const updates = writes.filter((write) => write.kind === 'update');
  const values = await revertValues(
    context,
    entity,
    updates.filter(({ id }) => !created.has(id)),
    restore,
  );
  const settings = await revertSchema(context, writes.filter(isSchemaImage));
  const timeOf = (text: Json | undefined): number => Date.parse(textAt(text) ?? '') || 0;
  const stamp = change.stamps.findLast((one) => one.entity === entity);
  const isEdited = (id: number): boolean =>
    timeOf(live.get(id)?.updatedAt) >
    Math.max(timeOf(live.get(id)?.createdAt), timeOf(stamp?.updatedAt));
  const made = remove.filter((id) => created.has(id));
  const rows = (some: number[]): Rows[] => (some.length > 0 ? [{ entity, ids: some }] : []);
  return {
    restore: rows(restore),
    revert: values.reversions,
    remove: rows(remove),
    made: rows(made),
    edited: rows(made.filter(isEdited)),
    reshape: settings.reshape,
    conflicts: [...values.conflicts, ...settings.conflicts],
  };
}

function closingsFor({ writes }: Change, revert: Reversion[]): Closing[] {
  const earliest = new Map(
    writes
      .toReversed()
      .flatMap((write) =>
        write.kind === 'update' && write.implied ? [[write.id, write.implied] as const] : [],
      ),
  );
  return revert.flatMap(({ entity, id, values }) => {
    const old = movesTask(entity, values) ? earliest.get(id) : undefined;
    return old ? { id, values: old } : [];
  });
}

/** Each is named, since only a preview that names a used record may delete it. */
function usedWarnings(used: Use[]): Remark[] {
  return [...new Set(used.map(({ entity }) => entity))].map((entity) => {
    const own = used.filter((one) => one.entity === entity);
    const ids = idRanges(
      own.map(({ id }) => id).sort((a, b) => a - b),
      own.length,
    );
    const why = listSome([...new Set(own.map(({ reason }) => reason))], 5);
    return forPerson(
      'loss',
      `${entity} ${ids} is soft-deleted as it stands, although it is in use: ${why}.`,
      `${entity} ${ids} буде видалено, хоча після створення цей запис змінювали або на нього послалися.`,
      { entity, ids: own.map(({ id }) => id) },
    );
  });
}

function withoutRows(groups: Rows[], left: Use[]): Rows[] {
  const keys = new Set(left.map(({ entity, id }) => `${entity} ${id}`));
  return groups
    .map(({ entity, ids }) => ({ entity, ids: ids.filter((id) => !keys.has(`${entity} ${id}`)) }))
    .filter(({ ids }) => ids.length > 0);
}

const doubt = (en: string, uk: string): Wording => forPerson('no_undo', en, uk);

function gapIn(write: Applied): Wording[] {
  const { entity } = write;
  if (write.kind === 'gap') return [doubt(write.reason, `Не все можна повернути. ${write.reason}`)];
  if (write.isSure) return [];
  if (write.kind === 'create')
    return [
      doubt(
        `The tenant never answered a request that makes ${entity} rows. If it made any, they stay.`,
        `Suppa не відповіла на запит, що створює записи ${entity}. Якщо їх створено, вони залишаться.`,
      ),
    ];
  const what = 'id' in write ? write.id : 'ids' in write ? idRanges(write.ids) : '(its schema)';
  return [
    doubt(
      `The tenant never confirmed a write to ${entity} ${what}, and may still carry it out.`,
      `Suppa не підтвердила зміну ${entity} ${what} і ще може її виконати.`,
    ),
  ];
}

const UNANSWERED = doubt(
  'The tenant never answered one of its writes.',
  'Suppa не відповіла на один із запитів цієї зміни.',
);

const DAMAGED = doubt(
  'Its journal is damaged or was cut short, so some of its writes may be missing there. They stay.',
  'Журнал цієї зміни пошкоджено або обірвано. Те, чого в ньому бракує, залишиться.',
);

function doubtsAbout({ writes, isPartial, isDoubtful }: Change): Wording[] {
  const gaps = [...new Map(writes.flatMap(gapIn).map((one) => [one.text, one])).values()];
  return [
    ...(isDoubtful && gaps.length === 0 ? [UNANSWERED] : gaps),
    ...(isPartial ? [DAMAGED] : []),
  ];
}

export async function reversalOf(context: PlanContext, change: Change): Promise<Reversal> {
  const { writes } = change;
  // The last to be written goes first, so that a page's blocks go before the page.
  const entities = [...new Set(writes.map(({ entity }) => entity))].reverse();
  const parts = await Promise.all(entities.map((entity) => reverseIn(context, entity, change)));
  const all = <Key extends keyof Part>(key: Key): Part[Key][number][] =>
    parts.flatMap((part): Part[Key][number][] => part[key]);
  const [revert, remove, reshape] = [all('revert'), all('remove'), all('reshape')];
  const copied = writes.flatMap((write) =>
    write.kind === 'create' && write.isCopy ? write.entity : [],
  );
  const undoing = { made: all('made'), edited: all('edited'), remove, revert, copied };
  const { used, bound } = await laterUses(context, undoing);
  const left = context.isPreviewed ? [] : [...used, ...bound];
  if (left.length > 0)
    context.note(
      forAgent(
        'hint',
        'To delete the records that are in use too, preview this undo by its change_id, and apply that preview.',
      ),
    );
  return {
    restore: all('restore'),
    revert: revert.filter(({ values }) => Object.keys(values).length > 0),
    closings: closingsFor(change, revert),
    moves: mergedMoves(writes.filter((write) => write.kind === 'move')),
    reshape,
    remove: withoutRows(remove, left),
    conflicts: [...all('conflicts'), ...left],
    doubts: doubtsAbout(change),
    warnings: [
      ...swapWarnings(reshape),
      ...reshape.flatMap(reshapingWarnings),
      ...(context.isPreviewed ? usedWarnings(used) : []),
    ],
  };
}
