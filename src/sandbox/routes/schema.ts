import type { Hono } from 'hono';
import type { SandboxEnv } from '../http/env.js';
import { sendJson } from '../http/send-json.js';
import { describeEntity, summarizeEntity } from '../schema/describe.js';
import { NODE_CATALOGUE } from '../schema/node-catalogue.js';

export function addSchemaRoutes(app: Hono<SandboxEnv>): void {
  app.get('/api/core/schema', (c) => {
    const { tenant } = c.var.session;
    return sendJson(
      c,
      tenant.entities
        .filter(({ valuesOf }) => !valuesOf)
        .map((entity) => summarizeEntity(tenant, entity)),
    );
  });

  app.get('/api/core/schema/:entity/tabular-parts', (c) => {
    const { tenant } = c.var.session;
    const { id, name } = tenant.table(c.req.param('entity')).entity;
    const parts = tenant.entities.filter(({ parentEntity }) => parentEntity === name);
    return sendJson(
      c,
      parts.map((part) => ({ ...describeEntity(tenant, part), relationEntity: { id, name } })),
    );
  });

  app.get('/api/automation/nodes', (c) =>
    c.var.session.tenant.speaks('no-node-catalogue') ? c.notFound() : sendJson(c, NODE_CATALOGUE),
  );

  app.get('/api/core/schema/:entity', (c) => {
    const { tenant } = c.var.session;
    return sendJson(c, describeEntity(tenant, tenant.table(c.req.param('entity')).entity));
  });
}
