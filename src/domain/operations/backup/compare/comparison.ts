import { inBatches } from '../../../base/batches.js';
import { SuppaError } from '../../../base/errors.js';
import { sideBySide } from '../../../base/side-by-side.js';
import { idRanges } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { PAGE_SIZE, searchWindow } from '../../../core/read/paging.js';
import { scanRows } from '../../../core/read/scan.js';
import type { Slot } from '../../../core/read/slots.js';
import { BLOCKS } from '../../../platform/entity-names.js';
import { where } from '../../../platform/filters.js';
import { withTieBreak } from '../../../platform/order.js';
import type { Row } from '../../../ports/records-api.js';
import { Backup } from '../../snapshots/backup.js';
import { queryFor } from '../../snapshots/saved-rows.js';
import type { Counterparts, Pairs } from './counterparts.js';
import { Presence } from './presence.js';
import { pairOf, withoutFilesAgain, type RecordPair } from './record-pair.js';
import { RowComparer } from './row-values.js';
import type { BackupScope } from './scope.js';
import type { Column, TablePair } from './table-pair.js';

/** Enough for a tenant to be asked for several pages at once, and few enough to stay small. */
const [ROWS_IN_A_BATCH, BATCHES_AHEAD] = [900, 3];

/** An entity that both sides have, with only the fields that were asked for. */
export type ComparedTable = TablePair & { compared: Column[] };

/** A backup against the tenant, or against another backup, a batch of rows at a time. */
export class Comparison {
  readonly tables: ComparedTable[] = [];
  /** The entities that the other side lacks. */
  readonly missing: { entity: string; reason: string }[] = [];
  private readonly presences = new Map<string, Presence>();

  private constructor(
    readonly sides: Counterparts,
    private readonly scope: BackupScope,
    private readonly onRows: (count: number) => void,
  ) {}

  static async open(
    sides: Counterparts,
    scope: BackupScope,
    onRows: (count: number) => void,
  ): Promise<Comparison> {
    const comparison = new Comparison(sides, scope, onRows);
    const tables = new Map<string, TablePair | string>();
    await sideBySide(scope.entities, async (entity) => {
      const table = await sides.tableOf(entity);
      tables.set(entity, table);
      if (typeof table !== 'string') await sides.pairsOf(table);
    });
    for (const entity of scope.entities) comparison.add(entity, tables.get(entity) ?? '');
    return comparison;
  }

  async *records(table: ComparedTable): AsyncGenerator<RecordPair[]> {
    const { records } = this.scope;
    const presence = new Presence(table, await this.ownersOf(table), records !== undefined);
    const [pairs, comparer] = [await this.sides.pairsOf(table), await this.comparerOf(table)];
    const named = records?.entity === table.entity ? new Set(records.ids) : undefined;
    const unseen = new Set(named);
    const movedIn = records && !named ? await this.rowsOfAsked(table, presence) : undefined;
    const isAsked = (row: Row, side: keyof Column): boolean =>
      named
        ? named.has(row.id)
        : presence.hasAskedOwner(row, side) ||
          (side === 'from' && movedIn?.has(pairs.idOf(row.id) ?? 0) === true);

    for await (const [rows, found] of this.withCounterparts(table, pairs, named, isAsked)) {
      const batch: RecordPair[] = [];
      for (const before of rows) {
        const after = found.get(pairs.idOf(before.id) ?? 0);
        const status = presence.take(before, after);
        unseen.delete(before.id);
        if (status) batch.push(pairOf(status, before, after, { comparer, presence }));
      }
      yield await withoutFilesAgain(batch, comparer, this.sides.sharesIds);
    }
    const unpaired = named
      ? pairs.unpaired.filter((id) => this.sides.sharesIds && named.has(id))
      : pairs.unpaired;
    for (const ids of inBatches(unpaired, ROWS_IN_A_BATCH))
      yield [...(await this.read(table, ids)).values()].flatMap((after) => {
        const status = isAsked(after, 'to') && presence.take(undefined, after);
        unseen.delete(after.id);
        return status ? pairOf(status, undefined, after, { comparer, presence }) : [];
      });
    assertAllSeen(table.entity, unseen);
    this.presences.set(table.entity, presence);
  }

  comparerOf({ compared }: ComparedTable): Promise<RowComparer> {
    return RowComparer.of(this.sides, compared);
  }

  /** The backup's order of a page's blocks, if the blocks that both sides have stand otherwise now. */
  async orderIfMoved(before: Row, after: Row): Promise<number[] | undefined> {
    const blocks = this.tables.find(({ entity }) => entity === BLOCKS);
    const old = blocks && (await this.sides.before.orderOf(before.id));
    const now = old && (await this.sides.after.orderOf(after.id));
    if (!blocks || !old || !now) return undefined;
    const { idOf } = await this.sides.pairsOf(blocks);
    const wanted = old.flatMap((id) => idOf(id) ?? []);
    const [ours, theirs] = [new Set(wanted), new Set(now)];
    const isSame =
      String(wanted.filter((id) => theirs.has(id))) === String(now.filter((id) => ours.has(id)));
    return isSame ? undefined : old;
  }

  private add(entity: string, table: TablePair | string): void {
    if (typeof table === 'string') return void this.missing.push({ entity, reason: table });
    const isAsked = (slot: Slot): boolean => this.scope.fields?.includes(slot) ?? true;
    this.tables.push({
      ...table,
      compared: table.columns.filter(({ from }) => isAsked(from)),
      unmatched: table.unmatched.filter(({ slot }) => isAsked(slot)),
    });
  }

  /** Their rows are compared first, if they have not been. */
  private async ownersOf({ before }: TablePair): Promise<Presence | undefined> {
    const owners = this.tables.find(({ entity }) => entity === before.owner);
    if (owners && !this.presences.has(owners.entity))
      for await (const batch of this.records(owners)) batch.length = 0;
    return owners && this.presences.get(owners.entity);
  }

  /** The ids of the rows that the records which were asked for have now, wherever those were before. */
  private async rowsOfAsked(
    { entity, owner }: TablePair,
    presence: Presence,
  ): Promise<Set<number>> {
    const [{ after }, ids] = [this.sides, new Set<number>()];
    if (!owner) return ids;
    const pages =
      after instanceof Backup
        ? [after.rowsOf(entity)]
        : inBatches(presence.askedOwners(), PAGE_SIZE).map((owners) =>
            scanRows(after.context, entity, {
              fields: { [owner.to.name]: { id: true } },
              filters: [where(`${owner.to.name}.id`, 'in', owners)],
            }),
          );
    for (const some of pages)
      for await (const rows of some)
        for (const row of rows) if (presence.hasAskedOwner(row, 'to')) ids.add(row.id);
    return ids;
  }

  private async read({ entity, after }: TablePair, ids: number[]): Promise<Map<number, Row>> {
    const { context } = this.sides.after;
    const query = queryFor(this.sides.after, after);
    const pages = inBatches(ids, PAGE_SIZE).map((some) => {
      const asked = { ...query, filters: [where('id', 'in', some)], order: withTieBreak() };
      return searchWindow(context.records, entity, asked, { limit: some.length, offset: 0 });
    });
    return new Map((await Promise.all(pages)).flat().map((row) => [row.id, row]));
  }

  private async *withCounterparts(
    table: TablePair,
    { idOf }: Pairs,
    named: Set<number> | undefined,
    isAsked: (row: Row, side: keyof Column) => boolean,
  ): AsyncGenerator<[Row[], Map<number, Row>]> {
    const [open, ahead] = [new Array<Row>(), new Array<Promise<[Row[], Map<number, Row>]>>()];
    const send = (rows: Row[]): void => {
      const reading = this.read(
        table,
        rows.flatMap(({ id }) => idOf(id) ?? []),
      );
      const batch = reading.then((found): [Row[], Map<number, Row>] => [rows, found]);
      // A failure is thrown in its turn.
      batch.catch(() => undefined);
      ahead.push(batch);
    };
    try {
      for await (const rows of this.sides.before.rowsOf(table.entity, named)) {
        this.onRows(rows.length);
        if (open.push(...rows.filter((row) => isAsked(row, 'from'))) >= ROWS_IN_A_BATCH)
          send(open.splice(0, ROWS_IN_A_BATCH));
        for (const batch of ahead.splice(0, ahead.length - BATCHES_AHEAD)) yield await batch;
      }
      send(open);
      for (const batch of ahead) yield await batch;
    } finally {
      await Promise.allSettled(ahead);
    }
  }
}

function assertAllSeen(entity: string, unseen: Set<number>): void {
  if (unseen.size === 0) return;
  throw new SuppaError(
    'not_found',
    `The backup has no record ${idRanges([...unseen])} of ${entity}.`,
    'query with backup finds its id there.',
  );
}

/** Reports how many rows have been compared, and stops once the call is cancelled. */
export function rowCounter(context: ReadContext): (count: number) => void {
  let done = 0;
  return (count) => {
    context.progress({ done: (done += count), message: 'Comparing rows' });
    if (context.signal?.aborted)
      throw new SuppaError('cancelled', 'The comparison was cancelled.', 'Call again when ready.');
  };
}
