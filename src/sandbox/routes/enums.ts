import type { Hono } from 'hono';
import * as z from 'zod';
import type { SandboxEnv } from '../http/env.js';
import { compileEcho } from '../query/projection.js';
import { parseOrRefuse } from '../refusal.js';
import { idShape } from '../scalars.js';
import { insertRows, updateRow } from '../write/save.js';

const reference = z.object({ id: idShape });

const bulkShape = z.object({
  insert: z.array(z.looseObject({ entity: reference })).default([]),
  // Assumed: the items of these two lists, which clients send empty.
  update: z.array(reference.loose()).default([]),
  remove: z.array(z.union([idShape, reference.transform(({ id }) => id)])).default([]),
});

export function addEnumRoute(app: Hono<SandboxEnv>): void {
  app.post('/api/core/data-bulk/Enums', (c) => {
    const { session, body } = c.var;
    const table = session.tenant.table('Enums');
    const { insert, update, remove } = parseOrRefuse(
      bulkShape,
      session.tenant.speaks('bulk-stores-nothing') ? {} : body,
    );
    const inserted = insertRows(session, table, insert);
    const updated = update.flatMap((row) => updateRow(session, table, row.id, row) ?? []);
    // Nobody knows whether this can be undone, so the sandbox assumes the worst and erases.
    const removed = remove.flatMap((id) => table.get(id) ?? []);
    table.erase(removed);
    const echo = compileEcho(session, table);
    return c.json(
      {
        insert: inserted.map(echo),
        update: updated.map(echo),
        remove: removed.map(({ id }) => id),
      },
      201,
    );
  });
}
