import type { Hono } from 'hono';
import { canRead } from '../access.js';
import type { SandboxEnv } from '../http/env.js';
import { sendJson } from '../http/send-json.js';
import { searchShape, selectShape, type Query } from '../query/request.js';
import { runQuery } from '../query/run-query.js';
import { badRequest, parseOrRefuse } from '../refusal.js';
import type { Values } from '../store/table.js';
import type { Session } from '../store/tenant.js';

const PAGE_CAP = 25;

export function addReadRoutes(app: Hono<SandboxEnv>, maxPageSize?: number): void {
  function read(session: Session, entity: string, query: Query): Values[] {
    const table = session.tenant.table(entity);
    // Documented: the status. The wording is made up.
    if (table.entity.isAbstract) throw badRequest(`relation "${entity}" does not exist`);
    const cap = session.tenant.speaks('page-cap') ? PAGE_CAP : maxPageSize;
    const rows = runQuery(session, table, query, cap);
    return canRead(session, entity) ? rows : [];
  }

  app.post('/api/core/data/:entity/search', (c) => {
    const { session, body } = c.var;
    const rows = read(session, c.req.param('entity'), parseOrRefuse(searchShape, body));
    return sendJson(c, session.tenant.speaks('wrapped-lists') ? { data: rows } : rows);
  });

  app.post('/api/core/data/:entity/select', (c) => {
    const { session, body } = c.var;
    const asked = parseOrRefuse(selectShape, body);
    const query = session.tenant.speaks('select-unpaged')
      ? { ...asked, limit: undefined, offset: 0 }
      : asked;
    const rows = read(session, c.req.param('entity'), query);
    return sendJson(
      c,
      rows.length === 1 && session.tenant.speaks('select-lone-row') ? rows[0] : rows,
    );
  });
}
