import { SuppaError } from '../../base/errors.js';
import { listSome, quote } from '../../base/text/quote.js';
import { anyOf, where } from '../../platform/filters.js';
import type { Row } from '../../ports/records-api.js';
import type { FieldSchema } from '../../ports/schema-api.js';
import type { ReadContext } from '../call/call-context.js';
import { findByName } from './find-by-name.js';
import { readRows } from './read-rows.js';
import { titleFieldOf } from './titles.js';

/** Few tenants mark their codes as unique. */
const isKey = ({ name, type, definition, isEncrypted }: FieldSchema): boolean =>
  type === 'text' && !isEncrypted && (definition.unique === true || /^(code|number)$/i.test(name));

/** The record that has this text as its code or in a unique field, or else as its whole title. */
export async function findRecord(
  context: ReadContext,
  entity: string,
  typed: string,
  what: string,
): Promise<Row> {
  const schema = await context.schemas.of(entity);
  const keys = schema.fields.filter(isKey);
  const filters = [anyOf(...keys.map(({ name }) => where(name, '=', typed)))];
  const rows = keys.length > 0 ? await readRows(context, entity, { filters, defaults: {} }) : [];
  const [keyed, other] = rows;
  if (other)
    throw new SuppaError(
      'ambiguous',
      `${what} ${quote(typed)} is the code of the records ${listSome(rows.map(({ id }) => String(id)))}.`,
      'Nothing was written. Give the id.',
    );
  if (keyed) return keyed;
  const nameField = titleFieldOf(schema);
  if (nameField !== undefined)
    return findByName(context, { entity, nameField, needsWholeName: true }, typed, what);
  throw new SuppaError(
    'not_found',
    `${what} ${quote(typed)} is no code in ${entity}, whose records have no titles.`,
    'Nothing was written. Give the id.',
  );
}
