import { idOf, isBlank, textAt, type Json } from '../../../base/json.js';
import { isUnique } from '../../../core/load/keys.js';
import type { Link, SourceRow } from '../../../core/load/source.js';
import { isSetByTenant } from '../../../core/read/entity-slots.js';
import { textsOf } from '../../../core/read/titles.js';
import { comparable, writableValue } from '../../../core/write/same-value.js';
import { isEnum, targetOf } from '../../../platform/field-kinds.js';
import { holdsMentions, withMentions } from '../../../platform/mention-links.js';
import type { Row } from '../../../ports/records-api.js';
import { emptyRow, isForFiles, SET_BY_TENANT } from '../../bulk/copy/tenant-table.js';
import { isLive, labelOf, linksOf, savedValue } from '../../snapshots/saved-rows.js';
import type { ComparedTable } from '../compare/comparison.js';
import type { RecordPair } from '../compare/record-pair.js';
import type { LinkFinder } from '../compare/counterparts.js';
import type { RowComparer } from '../compare/row-values.js';
import { goesWithId, isClosing, type Column } from '../compare/table-pair.js';

/** How one entity's records in a backup become rows of a load. */
export interface RowRules {
  table: ComparedTable;
  comparer: RowComparer;
  /** The entities whose missing records this load makes. */
  loaded: Set<string>;
  /** Missing where the backup's ids are the tenant's. */
  findUser: LinkFinder | undefined;
}

function linksFor(
  { comparer, loaded }: RowRules,
  column: Column,
  old: Json,
  now: Json | undefined,
): Link[] {
  const { from } = column;
  if (isEnum(from.field))
    return linksOf(old).flatMap((link) => (isLive(link) ? (textAt(link, 'value') ?? []) : []));
  const target = targetOf(from.field) ?? '';
  return comparer.follow(column, old, now).map(({ link, id }): Link => {
    if (id !== undefined) return { id };
    const own = idOf(link) ?? 0;
    const example = [textsOf(labelOf(from, link))[0], `(id ${own})`].filter(Boolean).join(' ');
    return loaded.has(target) ? own : { reason: `${target} has no such record here`, example };
  });
}

/** Whether the tenant takes the field in a plain write. Files and a task's closing have steps of their own. */
export const isWritten = (entity: string, column: Column): boolean =>
  !isSetByTenant(column.to) && !isForFiles(column.to) && !isClosing(entity, column);

/** The fields that differ, or all of them for a record that must be made. */
export function sourceRowOf(
  rules: RowRules,
  before: Row,
  { after, changed }: RecordPair,
): SourceRow {
  const { table, findUser } = rules;
  const row = emptyRow(before.id);
  for (const column of after ? changed : table.compared) {
    const { from, to } = column;
    const value = savedValue(before, from);
    if (value === undefined) continue;
    if (!isWritten(table.entity, column)) {
      const isMissed = after !== undefined || (!goesWithId(column) && !isBlank(value));
      if (isSetByTenant(to) && isMissed) row.lost.push({ field: to.name, reason: SET_BY_TENANT });
    } else if (targetOf(to.field) !== undefined)
      row.links.set(to, linksFor(rules, column, value, after && savedValue(after, to)));
    else {
      const own = findUser && holdsMentions(value) ? withMentions(value, findUser) : value;
      row.values.set(to, writableValue(to.field, own));
    }
  }
  return { ...row, record: after && { id: after.id, isDeleted: !isLive(after) } };
}

/** A record must give up a unique value before another can have it back. */
export function inReleaseOrder(pairs: RecordPair[]): RecordPair[] {
  const keysOf = (pair: RecordPair, row: Row | undefined, side: keyof Column): string[] =>
    pair.changed.flatMap((column) => {
      const value = row && isUnique(column.to) ? savedValue(row, column[side]) : null;
      return value == null
        ? []
        : JSON.stringify([column.to.name, comparable(column.to.field, value)]);
    });
  const holders = new Map(
    pairs.flatMap((pair) => keysOf(pair, pair.after, 'to').map((key) => [key, pair] as const)),
  );
  const [seen, ordered] = [new Set<RecordPair>(), new Array<RecordPair>()];
  for (const first of pairs) {
    const chain = [first].filter((pair) => !seen.has(pair));
    for (const pair of chain) {
      seen.add(pair);
      const next = keysOf(pair, pair.before, 'from').flatMap((key) => holders.get(key) ?? []);
      chain.push(...next.filter((holder) => !seen.has(holder) && !chain.includes(holder)));
    }
    for (const pair of chain.reverse()) ordered.push(pair);
  }
  return ordered;
}
