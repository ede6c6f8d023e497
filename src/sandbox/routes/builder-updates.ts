import type { Hono } from 'hono';
import * as z from 'zod';
import type { SandboxEnv } from '../http/env.js';
import { sendJson } from '../http/send-json.js';
import { badRequest, parseOrRefuse, Refusal } from '../refusal.js';
import { idShape } from '../scalars.js';
import { describeEntity, describeField } from '../schema/describe.js';
import { ENTITY_OPTIONS, type Field } from '../schema/model.js';
import { newFieldShape, titleShape } from '../schema/read-field-spec.js';
import type { Table } from '../store/table.js';
import type { Tenant } from '../store/tenant.js';

// Documented: the route that updates an entity, and its representativeField. The rest is assumed.

const TITLE_FIELD_LAG_MS = 3000;

const entityChanges = z.object({
  title: titleShape.optional(),
  options: z.record(z.string(), z.boolean()).default({}),
  representativeField: z.object({ id: idShape }).optional(),
});

const fieldChanges = z.object({
  name: z.string(),
  changes: newFieldShape
    .omit({ type: true, subType: true, relationTarget: true })
    .partial()
    .strict(),
});

function newTitleField(tenant: Tenant, { entity }: Table, id: number): string {
  if (tenant.speaks('title-field-fails')) throw new Refusal(500, 'Internal server error');
  const field = [...entity.fields.values()].find((one) => one.id === id);
  if (!field) throw badRequest(`Field ${id} of ${entity.name} not found`);
  if (tenant.speaks('title-field-late'))
    entity.formerTitleField = {
      name: entity.titleField,
      until: tenant.now().getTime() + TITLE_FIELD_LAG_MS,
    };
  return field.name;
}

function updateEntity(tenant: Tenant, table: Table, changes: z.infer<typeof entityChanges>): void {
  const { entity } = table;
  const titleField =
    changes.representativeField === undefined
      ? entity.titleField
      : newTitleField(tenant, table, changes.representativeField.id);
  const options = Object.fromEntries(
    ENTITY_OPTIONS.map((name) => [name, changes.options[name] ?? entity.options?.[name] ?? false]),
  );
  const tables = { comments: 'Comments', customFields: 'CustomFields' };
  const taken = Object.entries(tables).find(
    ([option, suffix]) =>
      options[option] && !entity.fields.has(option) && tenant.has(entity.name + suffix),
  );
  if (taken) throw badRequest(`Entity "${entity.name}${taken[1]}" already exists`);
  Object.assign(entity, { options, titleField, title: changes.title ?? entity.title });
  tenant.addFeatureTables(table);
}

function assertRowsFit({ rows }: Table, stored: string, { name, notNull, unique }: Field): void {
  const values = rows.map((row) => row[stored]).filter((value) => value !== null);
  if (notNull && values.length < rows.length)
    throw badRequest(`column "${name}" contains null values`);
  if (unique && new Set(values).size < values.length)
    throw badRequest(`column "${name}" contains duplicate values`);
}

function updateField(table: Table, { name, changes }: z.infer<typeof fieldChanges>): Field {
  const { entity } = table;
  const old = table.field(name);
  if (old.initiator !== 'client') throw new Refusal(403, `Field "${name}" belongs to the platform`);
  const field: Field = Object.assign({ ...old }, changes);
  if (field.name !== name && entity.fields.has(field.name))
    throw badRequest(`column "${field.name}" already exists`);
  assertRowsFit(table, name, field);
  if (field.name !== name) table.renameColumn(name, field.name);
  if (entity.titleField === name) entity.titleField = field.name;
  entity.fields = new Map(
    [...entity.fields.values()].map((one) => (one === old ? [field.name, field] : [one.name, one])),
  );
  return field;
}

export function addBuilderUpdateRoutes(app: Hono<SandboxEnv>): void {
  app.post('/api/core/builder/:entity/update', (c) => {
    const { tenant } = c.var.session;
    const table = tenant.table(c.req.param('entity'));
    updateEntity(tenant, table, parseOrRefuse(entityChanges, c.var.body));
    return sendJson(c, describeEntity(tenant, table.entity));
  });

  app.post('/api/core/builder/:entity/update-field', (c) => {
    const { tenant } = c.var.session;
    const table = tenant.table(c.req.param('entity'));
    return sendJson(
      c,
      describeField(
        tenant,
        table.entity,
        updateField(table, parseOrRefuse(fieldChanges, c.var.body)),
      ),
    );
  });
}
