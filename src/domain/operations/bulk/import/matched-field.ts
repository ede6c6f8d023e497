import { invalidArgument } from '../../../base/errors.js';
import { nearestHint } from '../../../base/text/nearest.js';
import { quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { isEnum, targetOf } from '../../../platform/field-kinds.js';
import type { FieldSchema } from '../../../ports/schema-api.js';

const COMPARED = ['text', 'multi-language', 'integer', 'serial', 'uuid'];

/** The field of a relation's target by which a column such as `category.code` finds records. */
export async function matchedField(
  context: ReadContext,
  relation: FieldSchema,
  header: string,
  name: string | undefined,
): Promise<FieldSchema | undefined> {
  const target = targetOf(relation);
  if (name === undefined || name === 'id' || target === undefined || isEnum(relation))
    return undefined;
  const usable = (await context.schemas.of(target, { fresh: true })).fields.filter(
    ({ type, isEncrypted, isList }) => COMPARED.includes(type) && !isEncrypted && !isList,
  );
  const field = usable.find((one) => one.name.toLowerCase() === name.toLowerCase());
  if (field) return field;
  const hint = nearestHint(
    name,
    usable.map((one) => one.name),
  );
  throw invalidArgument(
    `The column ${quote(header)} names no text or whole-number field of ${target} to find a record by.${hint}`,
    'Rename it, or leave it out with mapping_json, as in {"Header": null}.',
  );
}
