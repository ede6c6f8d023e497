import { hasCode, SuppaError } from '../../../base/errors.js';
import { valueAt, type JsonObject } from '../../../base/json.js';
import { forAgent } from '../../../base/notices.js';
import type { CallContext } from '../../../core/call/call-context.js';
import { readableRows } from '../../../core/change/readable-rows.js';
import { changesHere } from '../../../core/journal/change.js';
import { findRow } from '../../../core/read/read-rows.js';
import { where } from '../../../platform/filters.js';
import type { Row } from '../../../ports/records-api.js';
import { Backup, type StoredBackup } from '../../snapshots/backup.js';
import { backupsIn, locationOf } from '../../snapshots/find-backup.js';
import { isLive, queryFor, savedValue } from '../../snapshots/saved-rows.js';
import type { EntityShape } from '../../snapshots/snapshot.js';
import { shownValue } from '../compare/shown-values.js';
import { tablePairOf, type Column } from '../compare/table-pair.js';
import { LiveTenant } from '../live-tenant.js';
import { Timeline, type HistoryEntry, type Sighting } from './timeline.js';

type Asked = { entity: string; id: number; shape: EntityShape };

/** Named as the tenant names its fields today. */
function valuesOf(row: Row | undefined, columns: Column[]): Sighting['values'] {
  return new Map(
    columns.flatMap(({ from, to }) => {
      const value = row && savedValue(row, from);
      return value === undefined ? [] : [[to.name, shownValue(from, value)] as const];
    }),
  );
}

const sightingOf = (
  row: Row | undefined,
  columns: Column[],
): Pick<Sighting, 'isThere' | 'values'> => ({
  isThere: row ? isLive(row) : 'erased',
  values: valuesOf(row, columns),
});

async function inBackup(
  context: CallContext,
  stored: StoredBackup,
  { entity, id, shape }: Asked,
): Promise<Sighting[]> {
  try {
    const backup = await Backup.open(context, stored);
    const saved = await backup.shapeOf(entity);
    if (typeof saved === 'string') return [];
    let row: Row | undefined;
    for await (const [found] of backup.rowsOf(entity, [id])) row ??= found;
    return [
      {
        time: backup.time,
        source: backup.id,
        ...sightingOf(row, tablePairOf(saved, shape, true).columns),
      },
    ];
  } catch (error) {
    if (!hasCode(error, 'invalid_argument')) throw error;
    context.note(forAgent('left_out', error.message));
    context.markIncomplete();
    return [];
  }
}

/** The journal has relations as ids, so their titles are looked up. */
async function inJournal(
  context: CallContext,
  { entity, id }: Asked,
  columns: Column[],
): Promise<Sighting[]> {
  const sightings: Sighting[] = [];
  for await (const change of context.journal ? changesHere(context) : []) {
    const origin = {
      time: change.time,
      source: 'journal',
      operation: change.operation,
      change_id: change.id,
    };
    for (const write of change.writes
      .filter((one) => one.entity === entity && one.isSure)
      .reverse()) {
      const was = (isThere: boolean | undefined): Sighting['found'] => ({
        isThere,
        values: new Map(),
      });
      if (write.kind === 'create' && write.created.includes(id))
        sightings.push({ ...origin, isThere: true, values: new Map(), found: was(undefined) });
      else if ((write.kind === 'remove' || write.kind === 'restore') && write.ids.includes(id)) {
        const isThere = write.kind === 'restore';
        sightings.push({ ...origin, isThere, values: new Map(), found: was(!isThere) });
      } else if (write.kind === 'update' && write.id === id) {
        const [{ before, after } = write] = await readableRows(
          context,
          [{ action: 'update', ...write }],
          [],
        );
        const [old, values] = [before, after].map((side) => writtenValues(side, columns));
        if (old && values)
          sightings.push({
            ...origin,
            isThere: true,
            values,
            found: { isThere: true, values: old },
          });
      }
    }
  }
  return sightings.reverse();
}

function writtenValues(side: JsonObject | undefined, columns: Column[]): Sighting['values'] {
  const written = columns.filter(({ to }) => valueAt(side, ...to.path) !== undefined);
  return valuesOf({ ...side, id: 0 }, written);
}

function coarseness(context: CallContext, backups: Sighting[]): string {
  const journal = context.journal
    ? "this machine's own changes, which have a change_id"
    : 'no journal';
  if (backups.length === 0)
    return `No backup here holds this entity, so the history has only the present and ${journal}. create_backup starts one.`;
  const times = [...backups.map(({ time }) => Date.parse(time)), context.calendar.now.getTime()];
  const longest = Math.max(...times.slice(1).map((time, at) => time - (times[at] ?? time)));
  return (
    `The history is put together from ${backups.length} ${backups.length === 1 ? 'backup' : 'backups'} since ${context.calendar.clockTime(times[0] ?? 0)}, up to ${Math.ceil(longest / 3_600_000)} h apart, and from ${journal}. ` +
    'Any other change happened between not_before and time, may have been several, and has no known author.'
  );
}

/** The newest first. */
export async function readHistory(
  context: CallContext,
  entity: string,
  id: number,
  folder: string | undefined,
): Promise<HistoryEntry[]> {
  const location = await locationOf(context, folder);
  const tenant = await LiveTenant.open(context);
  const shape = await tenant.describe((await context.schemas.of(entity)).name);
  const [asked, { columns }] = [
    { entity: shape.entity, id, shape },
    tablePairOf(shape, shape, true),
  ];
  const backups: Sighting[] = [];
  for (const { folder: stored, manifest } of (await backupsIn(context, [location])).reverse()) {
    if (manifest instanceof SuppaError) context.note(forAgent('left_out', manifest.message));
    else if (manifest.tenant === context.tenant.origin)
      backups.push(...(await inBackup(context, { folder: stored, manifest }, asked)));
  }
  const { fields: defaults, ...query } = queryFor(tenant, shape);
  const row = await findRow(context, shape.entity, {
    ...query,
    defaults,
    filters: [where('id', '=', id)],
  });
  const past = [...backups, ...(await inJournal(context, asked, columns))];
  const timeline = new Timeline(new Map(columns.map(({ to }) => [to.name, to.field])));
  for (const sighting of past.sort((a, b) => Date.parse(a.time) - Date.parse(b.time)))
    timeline.add(sighting);
  timeline.add({
    time: context.calendar.now.toISOString(),
    source: 'now',
    ...sightingOf(row, columns),
  });
  if (timeline.entries.length === 0)
    throw new SuppaError(
      'not_found',
      `Neither the tenant nor a backup has record ${id} of ${shape.entity}.`,
      'Find the right id with a search.',
    );
  context.note(forAgent('interpreted', coarseness(context, backups)));
  return timeline.entries.reverse();
}
