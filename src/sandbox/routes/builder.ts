import type { Hono } from 'hono';
import * as z from 'zod';
import type { SandboxEnv } from '../http/env.js';
import { sendJson } from '../http/send-json.js';
import { badRequest, parseOrRefuse } from '../refusal.js';
import { commentEntityOf } from '../schema/comment-entity.js';
import { describeEntity, describeField } from '../schema/describe.js';
import { ownedRows, toOne } from '../schema/field-specs.js';
import type { Field } from '../schema/model.js';
import { ENTITY_OPTIONS } from '../schema/model.js';
import type { NewField } from '../schema/read-field-spec.js';
import { newFieldShape, readFieldSpec, titleShape } from '../schema/read-field-spec.js';
import type { Table } from '../store/table.js';
import type { Tenant } from '../store/tenant.js';
import { FIELDS_OF_EVERY_ENTITY } from '../store/tenant.js';

const newEntityShape = z.object({
  name: z.string().regex(/^\w{1,30}$/, 'must be 1 to 30 letters, digits or underscores'),
  title: titleShape,
  options: z.record(z.string(), z.unknown()).default({}),
  fields: z.array(newFieldShape),
  type: z.enum(['entity', 'tabular-part']).default('entity'),
  relationEntityName: z.string().default(''),
});

function columnExists(name: string, entityName: string): Error {
  return badRequest(`column "${name}" of relation "${entityName}" already exists`);
}

function createEntity(
  tenant: Tenant,
  request: z.infer<typeof newEntityShape>,
  parent?: Table,
): Table {
  const { name, title } = request;
  const options = Object.fromEntries(
    ENTITY_OPTIONS.map((key) => [key, request.options[key] === true]),
  );
  const tableNames = [
    name,
    ...(options.comments ? [commentEntityOf(name).name] : []),
    ...(options.customFields ? [`${name}CustomFields`] : []),
  ];
  const taken = tableNames.find((tableName) => tenant.has(tableName));
  if (taken !== undefined) throw badRequest(`Entity "${taken}" already exists`);

  const fields = request.fields.map((field) => readFieldSpec(tenant, name, field));
  if (parent)
    fields.unshift(toOne('owner', parent.entity.name, { notNull: true, initiator: 'system' }));
  const names = [...FIELDS_OF_EVERY_ENTITY, ...fields].map((field) => field.name);
  if (options.comments) names.push('comments');
  const repeated = names.find((fieldName, index) => names.indexOf(fieldName) < index);
  if (repeated !== undefined) throw columnExists(repeated, name);
  const table = tenant.addEntity({
    name,
    title,
    options,
    fields,
    initiator: 'client',
    ...(parent && { parentEntity: parent.entity.name }),
  });
  // Assumed: the owner gains a field for its part's rows.
  if (parent && !parent.entity.fields.has(name))
    tenant.addField(parent, { ...ownedRows(name, name, 'owner'), initiator: 'system' });
  return table;
}

function addField(tenant: Tenant, table: Table, field: NewField): Field {
  const { name, fields } = table.entity;
  if (fields.has(field.name)) throw columnExists(field.name, name);
  const spec = readFieldSpec(tenant, name, field);
  if (spec.notNull && spec.defaultValue == null && table.rows.length > 0) {
    throw badRequest(`column "${field.name}" of relation "${name}" contains null values`);
  }
  return tenant.addField(table, spec);
}

export function addBuilderRoutes(app: Hono<SandboxEnv>): void {
  app.post('/api/core/builder/create-entity', (c) => {
    const { tenant } = c.var.session;
    const request = parseOrRefuse(newEntityShape, c.var.body);
    const parent =
      request.type === 'tabular-part' ? tenant.table(request.relationEntityName) : undefined;
    const { entity } = createEntity(tenant, request, parent);
    // Documented: the echo may lack the title although it was saved.
    return sendJson(c, { ...describeEntity(tenant, entity), title: null });
  });

  app.post('/api/core/builder/:entity/add-fields', (c) => {
    const { tenant } = c.var.session;
    const table = tenant.table(c.req.param('entity'));
    // Documented: there is no transaction, so the fields ahead of a refused one stay.
    const added = parseOrRefuse(z.array(newFieldShape), c.var.body).map((field) =>
      addField(tenant, table, field),
    );
    return sendJson(
      c,
      added.map((field) => describeField(tenant, table.entity, field)),
    );
  });
}
