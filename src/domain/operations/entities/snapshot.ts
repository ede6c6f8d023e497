import * as z from 'zod';

/** What typed tools need to know of a field. */
export const fieldSnapshot = z.object({
  /** `title`, or `customFields.budget`. */
  name: z.string(),
  title: z.string().optional(),
  kind: z.enum(['text', 'integer', 'number', 'boolean', 'time', 'json', 'one', 'many']),
  target: z.string().optional(),
  values: z.array(z.string()).optional(),
  required: z.boolean(),
  writable: z.boolean(),
});

export const entitySnapshot = z.object({
  name: z.string(),
  title: z.string().optional(),
  fields: z.array(fieldSnapshot),
});

export type FieldSnapshot = z.output<typeof fieldSnapshot>;
export type EntitySnapshot = z.output<typeof entitySnapshot>;
