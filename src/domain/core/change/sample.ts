import { objectOr } from '../../base/json.js';
import { BLOCKS } from '../../platform/entity-names.js';
import { ENVELOPE } from '../../platform/field-kinds.js';
import type { ChangedRow } from '../call/changed-row.js';

/** Rows of a batch are alike, so a few stand for all. Blocks and parts of a schema each say their own. */
function mostShown({ isSchema, entity, action, line }: ChangedRow): number {
  if (isSchema) return 100;
  return entity === BLOCKS || (action === 'create' && line === undefined) ? 20 : 5;
}

/** The first rows of each kind, and any later one that is the first to change some field. */
export function sampleOf(rows: ChangedRow[]): ChangedRow[] {
  const kinds = new Map<string, { count: number; fields: Set<string> }>();
  return rows.filter((row) => {
    const { action, entity, after = {} } = row;
    const key = `${action} ${row.isSchema ? '' : entity}`;
    const { count, fields } = kinds.get(key) ?? { count: 0, fields: new Set<string>() };
    const known = fields.size;
    for (const name of Object.keys({ ...after, ...objectOr(after[ENVELOPE]) })) fields.add(name);
    kinds.set(key, { count: count + 1, fields });
    return count < mostShown(row) || (action === 'update' && fields.size > known);
  });
}
