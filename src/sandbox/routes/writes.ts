import { isDeepStrictEqual } from 'node:util';
import type { Hono } from 'hono';
import * as z from 'zod';
import { writableTable } from '../access.js';
import type { SandboxEnv } from '../http/env.js';
import { sendJson } from '../http/send-json.js';
import { compileEcho } from '../query/projection.js';
import { projectionShape } from '../query/request.js';
import { parseOrRefuse, Refusal } from '../refusal.js';
import { idShape } from '../scalars.js';
import { copyRow } from '../write/copy.js';
import { insertRows, updateRow } from '../write/save.js';

const rowShape = z.record(z.string(), z.unknown());
const insertShape = z.object({ fields: z.array(rowShape), returning: projectionShape.nullish() });
const updateShape = z.object({ fields: rowShape, returning: projectionShape.nullish() });
// Assumed: the body of a copy.
const copyShape = z.object({
  copyFiles: z.boolean().default(false),
  copyRelations: z.boolean().default(false),
});

export function addWriteRoutes(app: Hono<SandboxEnv>): void {
  app.post('/api/core/data/:entity/insert', (c) => {
    const { session, body } = c.var;
    const table = writableTable(session, c.req.param('entity'));
    const { fields, returning } = parseOrRefuse(insertShape, body);
    // Compiled first, so that a bad projection leaves nothing written.
    const echo = compileEcho(session, table, returning);
    const rows = insertRows(session, table, fields).map(echo);
    return sendJson(c, session.tenant.speaks('insert-reordered') ? rows.reverse() : rows);
  });

  app.post('/api/core/data/:entity/update/:id', (c) => {
    const { session, body } = c.var;
    const table = writableTable(session, c.req.param('entity'));
    const { fields, returning } = parseOrRefuse(updateShape, body);
    const echo = compileEcho(session, table, returning);
    const id = parseOrRefuse(idShape, c.req.param('id'));
    const before = { ...table.getLive(id) };
    const row = updateRow(session, table, id, fields);
    // Documented: an id that does not exist is not an error.
    if (!row) return sendJson(c, []);
    const { tenant } = session;
    const isSame = isDeepStrictEqual({ ...row, updatedAt: before.updatedAt }, before);
    if (isSame && tenant.speaks('update-unchanged-empty')) return sendJson(c, []);
    return sendJson(c, tenant.speaks('update-affected') ? { affected: 1 } : echo(row));
  });

  app.post('/api/core/data/:entity/copy/:id', (c) => {
    const { session, body } = c.var;
    const table = writableTable(session, c.req.param('entity'));
    const options = parseOrRefuse(copyShape, body ?? {});
    const id = parseOrRefuse(idShape, c.req.param('id'));
    const row = table.getLive(id);
    if (!row) throw new Refusal(404, `Record ${id} of ${table.entity.name} not found`);
    return sendJson(c, compileEcho(session, table)(copyRow(session, table, row, options)));
  });
}
