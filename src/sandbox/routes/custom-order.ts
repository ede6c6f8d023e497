import type { Hono } from 'hono';
import * as z from 'zod';
import { writableTable } from '../access.js';
import type { SandboxEnv } from '../http/env.js';
import { badRequest, parseOrRefuse } from '../refusal.js';
import { idShape } from '../scalars.js';
import type { Row, Table } from '../store/table.js';
import { updateRow } from '../write/save.js';

const moveShape = z.object({
  instanceIds: z.array(idShape).min(1),
  beforeInstanceId: idShape.nullish(),
  afterInstanceId: idShape.nullish(),
  contextFieldName: z.string(),
  contextValue: idShape,
  updates: z.record(z.string(), z.unknown()).default({}),
});

type Move = z.infer<typeof moveShape>;

/**
 * Documented: the anchors are named from their own side (`beforeInstanceId` ends up before the
 * moved rows), and the moved rows land in reverse.
 */
function arrange(table: Table, move: Move): Row[] {
  const rows = table.referringTo(table.field(move.contextFieldName).name, move.contextValue);
  const find = (id: number): Row => {
    const row = rows.find((candidate) => candidate.id === id);
    if (!row)
      throw badRequest(`Record ${id} is not in ${move.contextFieldName} ${move.contextValue}`);
    return row;
  };
  const anchorId = move.beforeInstanceId ?? move.afterInstanceId;
  if (anchorId == null) throw badRequest('beforeInstanceId or afterInstanceId is required');
  const moved = [...new Set(move.instanceIds)].map(find).reverse();
  const staying = rows.filter((row) => !moved.includes(row));
  const anchor = staying.indexOf(find(anchorId));
  if (anchor < 0) throw badRequest('A record cannot be moved next to itself');
  return staying.toSpliced(move.beforeInstanceId == null ? anchor : anchor + 1, 0, ...moved);
}

export function addCustomOrderRoute(app: Hono<SandboxEnv>): void {
  app.post('/api/core/data/custom-order/:entity', (c) => {
    const { session, body } = c.var;
    const table = writableTable(session, c.req.param('entity'));
    const move = parseOrRefuse(moveShape, body);
    const arranged = arrange(table, move);
    // Assumed: `updates`, which clients send empty, is written to every moved row.
    if (Object.keys(move.updates).length > 0) {
      for (const id of move.instanceIds) updateRow(session, table, id, move.updates);
    }
    table.reorder(arranged);
    return c.body(null, 200);
  });
}
