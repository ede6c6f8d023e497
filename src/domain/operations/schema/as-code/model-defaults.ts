import { SuppaError } from '../../../base/errors.js';
import { idOf, type Json } from '../../../base/json.js';
import { forAgent } from '../../../base/notices.js';
import { quote } from '../../../base/text/quote.js';
import type { ReadContext } from '../../../core/call/call-context.js';
import { textsOf } from '../../../core/read/titles.js';
import type { ModelField } from '../../../core/write/fields/field-input.js';
import { targetOf } from '../../../platform/field-kinds.js';
import type { FieldSchema } from '../../../ports/schema-api.js';
import { contextTitle } from './context-titles.js';
import { ground, idOfPlace, type Place } from './ground-contexts.js';
import { emptyEntity, pointsAtRecords } from './model.js';
import { unlessHidden } from './unless-hidden.js';

/** The default of an enum or a relation is an id, so a model holds its value or title instead. */
export async function portableField(
  context: ReadContext,
  entity: string,
  field: FieldSchema,
): Promise<ModelField> {
  const [{ definition }, target] = [field, targetOf(field)];
  if (target === undefined) return { ...definition };
  const ids = [definition.default].flat().flatMap((one) => idOf(one) ?? []);
  const canName = pointsAtRecords(definition);
  const found = await Promise.all(
    (canName ? ids : []).map((id) => unlessHidden(contextTitle(context, field, target, id))),
  );
  const titles = found.filter((title) => title !== undefined).sort();
  if (titles.length < ids.length)
    context.note(
      forAgent(
        'left_out',
        `The default of ${entity}.${field.name} is left out: its record cannot be named.`,
      ),
    );
  const holdsOne = ['enum', 'many-to-one'].includes(field.type) || titles.length === 0;
  return { ...definition, default: holdsOne ? titles[0] : titles };
}

async function placesOfDefault(
  context: ReadContext,
  field: ModelField,
): Promise<(Place | string)[]> {
  const titles = pointsAtRecords(field) ? [field.default].flat().flatMap(textsOf) : [];
  const grounded = titles.map((title) =>
    ground(context, emptyEntity(''), { field: field.name, title }, field),
  );
  return (await Promise.all(grounded)).map(([, place]) => place);
}

/** Why the tenant cannot be given this field's default, if it cannot. */
export const whyNoDefault = async (
  context: ReadContext,
  field: ModelField,
): Promise<string | undefined> =>
  (await placesOfDefault(context, field)).find((place) => typeof place === 'string');

/** The id that the plan found a place for, now that its turn has come. */
export async function requireId(context: ReadContext, place: Place | string): Promise<number> {
  const id = typeof place === 'string' ? undefined : idOf(await idOfPlace(context, place));
  if (id !== undefined) return id;
  throw new SuppaError(
    'unconfirmed',
    typeof place === 'string' ? place : `The tenant does not show the value ${quote(place.value)}.`,
    'Run the call again.',
  );
}

/** The default as a field's definition holds it: by id. */
export async function storedDefault(
  context: ReadContext,
  field: ModelField,
): Promise<Json | undefined> {
  if (!pointsAtRecords(field)) return field.default;
  const places = await placesOfDefault(context, field);
  const ids = await Promise.all(places.map((place) => requireId(context, place)));
  return Array.isArray(field.default) ? ids : ids[0];
}
