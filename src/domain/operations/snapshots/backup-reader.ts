import { invalidArgument } from '../../base/errors.js';
import { idsIn, textAt } from '../../base/json.js';
import { SETS } from '../../platform/entity-names.js';
import { OWNER } from '../../platform/field-kinds.js';
import { conditionsIn, CURRENT_USER } from '../../platform/filters.js';
import type {
  Group,
  Query,
  RecordReader,
  Row,
  Selection,
  Window,
} from '../../ports/records-api.js';
import { notInBackup } from './saved-fields.js';
import { isLive, linksOf } from './saved-rows.js';
import type { SavedTable } from './saved-table.js';
import type { VisibleShape } from './visible-backup.js';

export type ReadableTable = VisibleShape & { open: () => Promise<SavedTable> };

function unanswerable(): never {
  throw invalidArgument('A backup cannot be filtered in that way.', 'Filter in SQL, with where.');
}

/** What a selection asks of ids, which is all that a backup is filtered by. */
function idsAsked({ filters = [] }: Selection): { after: number; ids?: Set<number> } {
  const asked: ReturnType<typeof idsAsked> = { after: 0 };
  for (const filter of filters) {
    if (!('field' in filter) || filter.field !== 'id') return unanswerable();
    const { comparator, value = null } = filter;
    if (comparator === '>') asked.after = Math.max(asked.after, Number(value));
    else if (['=', 'in'].includes(comparator)) asked.ids = new Set(idsIn([value].flat()));
    else unanswerable();
  }
  return asked;
}

function isInScope({ isTabularPart }: ReadableTable, selection: Selection, row: Row): boolean {
  const { deletedScope = 'active', includeDeletedRelations = false } = selection;
  if (deletedScope !== 'active') return deletedScope === 'all' || !isLive(row);
  const hidesOrphans = isTabularPart && !includeDeletedRelations;
  return isLive(row) && (!hidesOrphans || linksOf(row[OWNER]).some(isLive));
}

/** A backup's rows behind the port of a tenant's. They come whole, and in the order of their ids. */
export class BackupReader implements RecordReader {
  constructor(
    private readonly tables: ReadableTable[],
    private readonly enumValues: (group: string) => Row[],
    private readonly currentUser: () => Promise<Row>,
  ) {}

  async search(entity: string, query: Query, { limit, offset }: Window): Promise<Row[]> {
    const rows = await this.lookUp(entity, query);
    if (rows) return rows.slice(offset, offset + limit);
    const found: Row[] = [];
    for await (const page of this.pages(entity, query))
      if (found.push(...page) >= offset + limit) break;
    return found.slice(offset, offset + limit);
  }

  async count(entity: string, selection: Selection): Promise<number> {
    let count = 0;
    for await (const page of this.pages(entity, selection)) count += page.length;
    return count;
  }

  async countGroups(): Promise<Group[]> {
    return unanswerable();
  }

  async *pages(entity: string, selection: Selection): AsyncGenerator<Row[]> {
    const table = this.tables.find((one) => one.entity === entity);
    if (!table) throw notInBackup(entity, this.tables);
    const { after, ids } = idsAsked(selection);
    const first = ids && [...ids].reduce((least, id) => Math.min(least, id), Infinity);
    const start = Math.max(after, (first ?? 0) - 1);
    for await (const page of (await table.open()).rows(start, ids))
      yield page.flatMap((row) => (isInScope(table, selection, row) && table.screen(row)) || []);
  }

  /** What is read beside an entity's rows: an enum's values, the caller, and sets of custom fields. */
  private async lookUp(entity: string, { supporting, filters }: Query): Promise<Row[] | undefined> {
    const [filter] = conditionsIn(filters ?? []);
    if (!supporting) return undefined;
    if (entity === 'Enums') return this.enumValues(textAt(filter?.value) ?? '');
    if (filter?.value === CURRENT_USER) return [await this.currentUser()];
    return entity === SETS ? [] : undefined;
  }
}
