import * as z from 'zod';
import { jsonValue, paging, recordId, shortText } from '../../core/call/argument-types.js';
import { defineOperation, type Operation } from '../../core/call/define-operation.js';
import { ENTITY_TOOLSET } from '../../core/call/toolsets.js';
import { listProjection } from '../../core/read/default-projection.js';
import { prepareFilters } from '../../core/read/prepare-filters.js';
import { listRows } from '../../core/read/read-rows.js';
import { planCreate } from '../../core/write/plan-create.js';
import { planUpdate } from '../../core/write/plan-update.js';
import { filtersArgument, where, type Comparator } from '../../platform/filters.js';
import { orderArgument } from '../../platform/order.js';
import { fieldArguments, valuesOf, type FieldArgument } from './field-arguments.js';
import type { EntitySnapshot, FieldSnapshot } from './snapshot.js';

type Criterion = FieldArgument & { comparator: Comparator };

const shapeOf = (
  fields: FieldArgument[],
  isRequired: (field: FieldSnapshot) => boolean = () => false,
): z.ZodRawShape =>
  Object.fromEntries(
    fields.map(({ name, field, type }) => [name, isRequired(field) ? type : type.optional()]),
  );

function criteriaOf(argument: FieldArgument): Criterion[] {
  const { name, field } = argument;
  if (field.kind === 'json' || field.target === 'Files') return [];
  if (field.kind !== 'number' && field.kind !== 'time')
    return [{ ...argument, comparator: field.kind === 'many' ? 'in' : '=' }];
  return [
    { ...argument, name: `${name}_from`, comparator: '>=' },
    { ...argument, name: `${name}_to`, comparator: '<=' },
  ];
}

function queryOperation(
  entity: string,
  label: string,
  prefix: string,
  fields: FieldArgument[],
): Operation {
  const criteria = fields.flatMap(criteriaOf);
  const common = {
    search: shortText.optional().describe('Full-text search'),
    filters_json: filtersArgument.describe('Any other condition, as in search_records'),
    order_by: orderArgument,
    ...paging(),
  };
  return defineOperation({
    name: `${prefix}_query`,
    summary: `Find records of ${label}. Every given value must match; _from and _to include their ends.`,
    toolset: ENTITY_TOOLSET,
    effect: 'read',
    input: { ...shapeOf(criteria), ...common },
    async run(args, context) {
      const given: Record<string, unknown> = args;
      const typed = criteria.flatMap(({ name, field, comparator }) =>
        given[name] === undefined
          ? []
          : where(field.name, comparator, jsonValue.parse(given[name])),
      );
      const filters = await prepareFilters(context, entity, [
        ...typed,
        ...(args.filters_json ?? []),
      ]);
      const defaults = await listProjection(context, await context.schemas.of(entity));
      return listRows(
        context,
        entity,
        { filters, text: args.search, order: args.order_by, defaults },
        args,
      );
    },
  });
}

/** The entity's name comes first, so that no name can clash with a built-in one. */
export function entityOperations({ name: entity, title, fields }: EntitySnapshot): Operation[] {
  const prefix = entity.replace(/(?<=[a-z\d])[A-Z]/g, '_$&').toLowerCase();
  const label = title === undefined || title === entity ? entity : `${entity} (${title})`;
  const all = fieldArguments(fields);
  const writable = all.filter(({ field }) => field.writable);
  return [
    queryOperation(entity, label, prefix, all),
    defineOperation({
      name: `${prefix}_create`,
      summary: `Create a record of ${label}.`,
      toolset: ENTITY_TOOLSET,
      effect: 'create',
      input: shapeOf(writable, ({ required }) => required),
      plan: (args, context) => planCreate(context, { entity, values: valuesOf(writable, args) }),
    }),
    defineOperation({
      name: `${prefix}_update`,
      summary: `Change a record of ${label}. A list replaces the one that is there.`,
      toolset: ENTITY_TOOLSET,
      effect: 'change',
      gate: 'confirm',
      input: {
        record_id: recordId,
        ...shapeOf(writable),
        clear: z.array(z.string()).optional().describe('Fields to empty'),
      },
      plan: (args, context) =>
        planUpdate(context, { entity, id: args.record_id, values: valuesOf(writable, args) }),
    }),
  ];
}
