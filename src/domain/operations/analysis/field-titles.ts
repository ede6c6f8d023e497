import { invalidArgument } from '../../base/errors.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { enumTitles } from '../../core/read/enum-values.js';
import { hiddenFromKey } from '../../core/read/explain-empty.js';
import { scanRows } from '../../core/read/scan.js';
import { hasSecretTitle, titleOf, titleProjection } from '../../core/read/titles.js';
import { isEnum, targetOf } from '../../platform/field-kinds.js';
import type { FieldSchema } from '../../ports/schema-api.js';

const MOST_TITLES = 50_000;

async function recordTitles(context: ReadContext, entity: string): Promise<Map<string, string>> {
  const [schema, count] = await Promise.all([
    context.schemas.of(entity),
    context.records.count(entity, {}),
  ]);
  const obstacle =
    (count === 0 ? await hiddenFromKey(context, entity) : undefined) ??
    (count > MOST_TITLES ? `It has over ${MOST_TITLES} records.` : undefined) ??
    (hasSecretTitle(schema) ? 'Its titles are encrypted.' : undefined);
  if (obstacle !== undefined)
    throw invalidArgument(
      `title_of cannot name records of ${entity}. ${obstacle}`,
      'Join its table.',
    );
  const titles = new Map<string, string>();
  const query = { fields: titleProjection(schema), verbatim: true };
  for await (const rows of scanRows(context, entity, query, { sideBySide: true }))
    for (const row of rows)
      titles.set(String(row.id), titleOf(row, schema, context.language) ?? `#${row.id}`);
  return titles;
}

/** What `title_of` answers for a field, by stored value. Nothing, unless it is an enum or a relation. */
export async function fieldTitles(
  context: ReadContext,
  field: FieldSchema,
): Promise<Map<string, string> | undefined> {
  if (isEnum(field)) return enumTitles(context, field);
  const target = targetOf(field);
  return target === undefined ? undefined : recordTitles(context, target);
}
