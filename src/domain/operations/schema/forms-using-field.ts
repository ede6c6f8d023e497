import { unlessRefused } from '../../base/errors.js';
import { entriesOf, isJsonObject, textAt, type Json, type JsonObject } from '../../base/json.js';
import { forPerson, type Remark } from '../../base/notices.js';
import { listSome, quote } from '../../base/text/quote.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { readListing } from '../../core/read/read-listing.js';
import { inLanguage } from '../../core/read/titles.js';
import { FORMS } from '../../platform/entity-names.js';
import type { Form } from '../../ports/forms.js';

export type FormName = { id: number; name: string };

function objectsWithin(value: Json | undefined): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap(objectsWithin);
  if (!isJsonObject(value)) return [];
  return [value, ...entriesOf(value).flatMap(([, inner]) => objectsWithin(inner))];
}

/** A form of the entity uses a field in an element, a condition or its code; any form, in a select. */
export function formUses(form: Form, entity: string, field: string): boolean {
  const parts = objectsWithin([form.elements, form.draft ?? null]);
  const names = (part: JsonObject, ...keys: string[]): boolean =>
    keys.some((key) => textAt(part, key)?.split('.')[0] === field);
  const listsBy = (part: JsonObject): boolean =>
    part.targetEntityName === entity && names(part, 'targetLabelField', 'targetValueField');
  const isOwnUse = (): boolean =>
    parts.some((part) => names(part, 'name', 'field')) ||
    (textAt(form.code) ?? '').split(/\W+/).includes(field);
  return parts.some(listsBy) || (form.entity === entity && isOwnUse());
}

export async function everyForm(context: ReadContext): Promise<Form[]> {
  return readListing(context, context.codecs.forms.forms(await context.schemas.of(FORMS)));
}

/** Nothing, where the caller may not read forms. */
export async function formsUsingField(
  context: ReadContext,
  entity: string,
  field: string,
): Promise<FormName[] | undefined> {
  return (await unlessRefused(everyForm(context)))
    ?.filter((form) => formUses(form, entity, field))
    .map(({ id, name }) => ({ id, name: inLanguage(name, context.language) ?? '' }));
}

export function breakageWarnings(forms: FormName[] | undefined, field: string): Remark[] {
  if (!forms)
    return [
      forPerson(
        'left_out',
        `Forms could not be read, so any that use ${field} are not named.`,
        `Форми не вдалося прочитати, тож ті, що використовують ${field}, не названо.`,
      ),
    ];
  if (forms.length === 0) return [];
  const names = listSome(
    forms.map(({ id, name }) => `${quote(name)} (form ${id})`),
    30,
  );
  return [
    forPerson(
      'risk',
      `The rename breaks the forms that use ${field}: ${names}. update_form_field mends them.`,
      `Перейменування зламає форми, що використовують ${field}: ${names}. Виправити їх можна через update_form_field.`,
    ),
  ];
}
