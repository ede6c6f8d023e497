import * as z from 'zod';

function anyCase<T>(shape: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), shape);
}

const COMPARATORS = [
  '=',
  '!=',
  '<',
  '<=',
  '>',
  '>=',
  'like',
  'in',
  'not in',
  'between',
  'is null',
  'is not null',
  'empty',
  'not empty',
] as const;

export const filterShape = z.object({
  field: z.string(),
  comparator: z.enum(COMPARATORS),
  value: z.unknown().optional(),
});

export const groupShape = z.object({
  operator: anyCase(z.enum(['and', 'or'])).default('and'),
  filters: z.array(z.record(z.string(), z.unknown())),
});

const orderShape = z.object({
  field: z.string(),
  order: anyCase(z.enum(['asc', 'desc'])).default('asc'),
  function: z.literal('#custom_order').optional(),
  args: z.array(z.unknown()).optional(),
});

export const projectionShape = z.record(z.string(), z.unknown());
export const conditionsShape = z.record(z.string(), z.unknown());

export const selectShape = z.object({
  conditions: conditionsShape.nullish(),
  fields: projectionShape.nullish(),
  limit: z.int().min(1).optional(),
  offset: z.int().min(0).default(0),
  orderBy: z.array(orderShape).default([]),
  searchValue: z.string().default(''),
  groupBy: z.array(z.object({ field: z.string() })).default([]),
  getAccessByFields: z.boolean().default(true),
  includeDeletedRelations: z.boolean().optional(),
  // Assumed: the key that finds deleted rows.
  deletedScope: z.enum(['active', 'deleted', 'all']).default('active'),
});

/** Documented: search wants these four even when it only counts. */
export const searchShape = selectShape.extend({
  limit: z.int().min(1, 'limit must be a positive number'),
  offset: z.int().min(0),
  orderBy: z.array(orderShape),
  searchValue: z.string(),
});

export type Filter = z.infer<typeof filterShape>;
export type Order = z.infer<typeof orderShape>;
export type Projection = z.infer<typeof projectionShape>;
export type Query = z.infer<typeof selectShape>;
export type DeletedScope = Query['deletedScope'];
