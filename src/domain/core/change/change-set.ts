import { BLOCKS } from '../../platform/entity-names.js';
import type { SchemaWrite } from '../../ports/builder-api.js';
import type { Row } from '../../ports/records-api.js';
import type { ReadContext } from '../call/call-context.js';
import { isPlaceholder, placeholder, type ChangedRow, type Counts } from '../call/changed-row.js';
import type { Write } from '../call/plan.js';
import { mergedRow, rowsOfWrite } from './rows-of-write.js';
import { ValueChecks } from './value-checks.js';
import { writeDigest } from './write-digest.js';

/** Rows past either limit are counted and not listed, so that a change of any size fits in memory. */
const MOST_LISTED = { rows: 5000, chars: 2_000_000 };

/** Nobody is shown the change of a program that applies it at once, and nothing reads a file's rows back. */
const MOST_UNSHOWN_LINES = 100;

export function countsOf(rows: ChangedRow[], unlisted: Counts = {}): Counts {
  const counts = { ...unlisted };
  for (const { action } of rows) counts[action] = (counts[action] ?? 0) + 1;
  return counts;
}

export const totalOf = (counts: Counts): number =>
  Object.values(counts).reduce((sum, count) => sum + count, 0);

/** The one description of a change. A rehearsal builds it from the plan's writes, one at a time. */
export class ChangeSet {
  readonly unlisted: Counts = {};
  /** One for each write, if the change is tracked. Together they are its fingerprint. */
  readonly digests: string[] = [];
  /** By entity, the existing records that it changes, moves, deletes or restores. */
  readonly touched = new Map<string, Set<number>>();
  /** The entities in which it writes again to a record that it has made. */
  readonly rewritten = new Set<string>();
  readonly builds: SchemaWrite[] = [];
  readonly values = new ValueChecks();
  requests = 0;
  created = 0;
  isAnnounced = false;
  /** Whether it only inserts, deletes, restores and updates records, each of them once. */
  isPlain = true;
  private readonly listed = new Map<string | number, ChangedRow>();
  private chars = 0;

  constructor(
    private readonly context: ReadContext,
    private readonly isTracked: boolean,
  ) {}

  get rows(): ChangedRow[] {
    return [...this.listed.values()];
  }

  get isEmpty(): boolean {
    return this.requests === 0;
  }

  rowOf(entity: string, id: number): ChangedRow | undefined {
    return this.listed.get(`${entity} ${id}`);
  }

  /** Gives back the rows that the tenant would, with placeholders for their ids. */
  async add(write: Write): Promise<Row[]> {
    const rows = await rowsOfWrite(this.context, write, () => placeholder(this.created++));
    if (write.kind === 'build') this.builds.push(write);
    this.isPlain &&=
      ['insert', 'update', 'remove', 'restore'].includes(write.kind) && write.entity !== BLOCKS;
    await this.take(write, rows);
    return rows.flatMap(({ action, id, after }) =>
      action === 'create' && id !== undefined ? { ...after, id } : [],
    );
  }

  async announce(rows: ChangedRow[]): Promise<void> {
    this.isAnnounced ||= rows.length > 0;
    this.isPlain = false;
    for (const row of rows) await this.take(row, [row]);
  }

  private async take(write: Write | ChangedRow, rows: ChangedRow[]): Promise<void> {
    this.requests += 1;
    if (this.isTracked) this.digests.push(await writeDigest(write));
    await this.values.check(this.context, write.entity, rows);
    const most = !this.isTracked && 'lines' in write ? MOST_UNSHOWN_LINES : MOST_LISTED.rows;
    for (const row of rows) this.list(row, this.isFirstTouch(row), most);
  }

  private isFirstTouch({ action, entity, id }: ChangedRow): boolean {
    if (action === 'create' || id === undefined) return true;
    const ids = this.touched.get(entity) ?? new Set<number>();
    const isFirst = !isPlaceholder(id) && !ids.has(id);
    if (isPlaceholder(id)) this.rewritten.add(entity);
    else this.touched.set(entity, ids.add(id));
    this.isPlain &&= isFirst;
    return isFirst;
  }

  private list(row: ChangedRow, isFirstTouch: boolean, most: number): void {
    const key = row.id === undefined ? this.listed.size : `${row.entity} ${row.id}`;
    if (!isFirstTouch) {
      const first = this.listed.get(key);
      if (first) this.listed.set(key, mergedRow(first, row));
    } else if (this.listed.size < most && this.chars < MOST_LISTED.chars) {
      this.listed.set(key, row);
      this.chars += JSON.stringify(row).length;
    } else this.unlisted[row.action] = (this.unlisted[row.action] ?? 0) + 1;
  }
}
