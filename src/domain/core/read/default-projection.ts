import {
  ENVELOPE,
  isFarSide,
  isHtmlText,
  isOpaque,
  isToMany,
  isToOne,
} from '../../platform/field-kinds.js';
import type { Projection } from '../../platform/projection.js';
import type { EntitySchema, FieldSchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { readableProjection, titleProjection } from './titles.js';

/** A row of a list is paid for many times over, so a wide entity shows only this many fields. */
const MOST_FIELDS_IN_A_LIST = 15;

const BOOKKEEPING = ['createdAt', 'updatedAt', 'createdBy', 'updatedBy', 'externalId', 'shortUID'];

function isPlain(field: FieldSchema): boolean {
  // A comment is nothing without its content.
  const isProse =
    (isHtmlText(field) && (field.name !== 'content' || field.isClientField)) ||
    field.name === 'plainDescription';
  return !isProse && !isOpaque(field) && !isToMany(field);
}

function showable({ fields }: EntitySchema): FieldSchema[] {
  return fields.filter(
    (field) =>
      !field.isEncrypted &&
      field.name !== 'deletedAt' &&
      field.type !== ENVELOPE &&
      !isFarSide(field),
  );
}

/** The tenant's own fields first, then the platform's: its relations say more than its counters. */
function rank(field: FieldSchema): number {
  if (field.isClientField) return 0;
  if (BOOKKEEPING.includes(field.name)) return 3;
  return isToOne(field) ? 1 : 2;
}

/** The title and the short fields. */
export async function listProjection(
  context: ReadContext,
  schema: EntitySchema,
): Promise<Projection> {
  const plain = showable(schema)
    .filter(isPlain)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_FIELDS_IN_A_LIST);
  return { ...titleProjection(schema), ...(await readableProjection(plain, context.schemas)) };
}

/** Every field but the rows that the record owns, which have no bound, and encrypted ones. */
export async function recordProjection(
  context: ReadContext,
  schema: EntitySchema,
): Promise<Projection> {
  const fields = await readableProjection(showable(schema), context.schemas);
  return { ...titleProjection(schema), ...fields };
}
