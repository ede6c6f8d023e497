import type { Hono } from 'hono';
import { canRead } from '../access.js';
import type { SandboxEnv } from '../http/env.js';
import { searchShape, selectShape } from '../query/request.js';
import type { Query } from '../query/request.js';
import { runQuery } from '../query/run-query.js';
import { parseOrRefuse } from '../refusal.js';

export function addReadRoutes(app: Hono<SandboxEnv>, maxPageSize?: number): void {
  for (const [verb, shape] of Object.entries({ search: searchShape, select: selectShape })) {
    app.post(`/api/core/data/:entity/${verb}`, (c) => {
      const { session, body } = c.var;
      const table = session.tenant.table(c.req.param('entity'));
      const rows = runQuery(session, table, parseOrRefuse<Query>(shape, body), maxPageSize);
      return c.json(canRead(session, table.entity.name) ? rows : []);
    });
  }
}
