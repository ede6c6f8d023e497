import type { Hono } from 'hono';
import type { SandboxEnv } from '../http/env.js';
import { describeEntity, summarizeEntity } from '../schema/describe.js';

export function addSchemaRoutes(app: Hono<SandboxEnv>): void {
  app.get('/api/core/schema', (c) => {
    const { tenant } = c.var.session;
    return c.json(
      tenant.entities
        .filter(({ valuesOf }) => !valuesOf)
        .map((entity) => summarizeEntity(tenant, entity)),
    );
  });

  app.get('/api/core/schema/:entity', (c) => {
    const { tenant } = c.var.session;
    return c.json(describeEntity(tenant, tenant.table(c.req.param('entity')).entity));
  });
}
