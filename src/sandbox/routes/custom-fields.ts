import type { Hono } from 'hono';
import * as z from 'zod';
import { addCustomFields, addShape, parkField, restoreField } from '../custom-fields/columns.js';
import { offeredIn, setsFor, valuesTable } from '../custom-fields/sets.js';
import type { SandboxEnv } from '../http/env.js';
import { sendJson } from '../http/send-json.js';
import { badRequest, parseOrRefuse } from '../refusal.js';
import { idShape } from '../scalars.js';
import { describeField } from '../schema/describe.js';

// The behaviour is described. The routes and their bodies are assumed, but for remove-fields' path.

const resolveShape = z.union([
  z.object({ recordId: idShape }),
  z.object({ contextField: z.string(), contextValue: z.coerce.string() }),
]);

export function addCustomFieldRoutes(app: Hono<SandboxEnv>): void {
  app.post('/api/core/custom-fields/:entity/resolve', (c) => {
    const { tenant } = c.var.session;
    const owner = tenant.table(c.req.param('entity'));
    const asked = parseOrRefuse(resolveShape, c.var.body);
    const values =
      'recordId' in asked
        ? (owner.getLive(asked.recordId) ?? {})
        : { [asked.contextField]: asked.contextValue };
    const { entity } = valuesTable(tenant, owner);
    return sendJson(
      c,
      offeredIn(tenant, owner, setsFor(tenant, owner, values)).map(
        ({ field, link: { required, readOnly } }) => ({
          ...describeField(tenant, entity, field),
          required,
          readOnly,
        }),
      ),
    );
  });

  app.post('/api/core/custom-fields/:entity/add', (c) => {
    const { session, body } = c.var;
    const fields = addCustomFields(
      session,
      session.tenant.table(c.req.param('entity')),
      parseOrRefuse(addShape, body),
    );
    return sendJson(
      c,
      fields.map(({ id, name }) => ({ id, name })),
    );
  });

  app.post('/api/core/custom-fields/:entity/restore', (c) => {
    const { tenant } = c.var.session;
    const { name } = parseOrRefuse(z.object({ name: z.string() }), c.var.body);
    return sendJson(c, {
      id: restoreField(tenant, valuesTable(tenant, tenant.table(c.req.param('entity'))), name).id,
      name,
    });
  });

  app.post('/api/core/builder/:entity/remove-fields', (c) => {
    const { tenant } = c.var.session;
    const table = tenant.table(c.req.param('entity'));
    const { names } = parseOrRefuse(z.object({ names: z.array(z.string()).min(1) }), c.var.body);
    if (!table.entity.valuesOf || names.some((name) => table.field(name).initiator !== 'client')) {
      throw badRequest('The sandbox removes custom fields only');
    }
    for (const name of new Set(names)) parkField(tenant, table, name);
    return sendJson(c, { affected: names.length });
  });
}
