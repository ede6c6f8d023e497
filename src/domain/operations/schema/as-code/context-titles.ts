import { SuppaError } from '../../../base/errors.js';
import { idOf } from '../../../base/json.js';
import { fold } from '../../../base/text/names.js';
import { idRanges, quote } from '../../../base/text/quote.js';
import { oncePerCall, type ReadContext } from '../../../core/call/call-context.js';
import { searchByName } from '../../../core/read/find-by-name.js';
import { findRow } from '../../../core/read/read-rows.js';
import { inLanguage, labelField, textsOf } from '../../../core/read/titles.js';
import { isEnum } from '../../../platform/field-kinds.js';
import { where } from '../../../platform/filters.js';
import type { FieldSchema } from '../../../ports/schema-api.js';

const titleById = oncePerCall(
  async (context, entity: string, id: number, label: string): Promise<string | undefined> => {
    const row = await findRow(context, entity, {
      filters: [where('id', '=', id)],
      defaults: { [label]: true },
    });
    return inLanguage(row?.[label], 'en');
  },
);

/** Only the whole title counts: on another tenant, a record with a like title is another record. */
const idsByTitle = oncePerCall(
  async (context, entity: string, nameField: string, title: string): Promise<number[]> => {
    if (nameField === 'id') return [idOf(title) ?? []].flat();
    const { rows } = await searchByName(context, { entity, nameField }, title);
    return rows
      .filter((row) => textsOf(row[nameField]).some((text) => fold(text) === fold(title)))
      .map(({ id }) => id);
  },
);

/** What a model calls a record. One of several with the same title is told apart by its id. */
export async function contextTitle(
  context: ReadContext,
  field: FieldSchema,
  target: string,
  id: number,
): Promise<string | undefined> {
  const label = (await labelField(field, context.schemas)) ?? 'id';
  const title = await titleById(context, target, id, label);
  if (title === undefined || isEnum(field)) return title;
  const namesakes = await idsByTitle(context, target, label, title);
  return namesakes.length > 1 ? `${title} (#${id})` : title;
}

export async function idOfTitle(
  context: ReadContext,
  field: FieldSchema,
  target: string,
  title: string,
): Promise<number> {
  const label = (await labelField(field, context.schemas)) ?? 'id';
  const ids = await idsByTitle(context, target, label, title);
  const [id] = ids;
  if (id !== undefined && ids.length === 1) return id;
  throw new SuppaError(
    id === undefined ? 'not_found' : 'ambiguous',
    id === undefined
      ? `${target} has no record with the title ${quote(title)}.`
      : `${target} ${idRanges(ids)} all have the title ${quote(title)}: give the id as value.`,
    'Correct the context.',
  );
}
