import { stringify } from 'safe-stable-stringify';
import {
  entriesOf,
  objectOr,
  objectsIn,
  omitKeys,
  textAt,
  type Json,
  type JsonObject,
} from '../../../base/json.js';
import { forAgent } from '../../../base/notices.js';
import { idRanges } from '../../../base/text/quote.js';
import type { PlanContext, ReadContext } from '../../../core/call/call-context.js';
import type { Steps } from '../../../core/call/plan.js';
import { readListing } from '../../../core/read/read-listing.js';
import { inLanguage } from '../../../core/read/titles.js';
import type { Form } from '../../../ports/forms.js';
import {
  allElements,
  asStored,
  codeIn,
  holdingKey,
  listIn,
  mapElements,
  nameOf,
  withoutOwnFieldId,
} from '../../forms/layout.js';
import { formListing, formUpdate, readUnlockedForm } from '../../forms/stored-form.js';
import { byName, type ModelForm } from './model.js';

/** A form is known by its alias, or else by its entity and name. */
export const formKey = ({ alias, entity = '', name }: ModelForm): string =>
  alias ?? `${entity}/${name}`;

function mapLayout(
  layout: Json | undefined,
  change: (element: JsonObject) => JsonObject,
): Json | undefined {
  if (Array.isArray(layout)) return mapElements(objectsIn(layout), change);
  const key = holdingKey(layout);
  return key === undefined
    ? (layout ?? undefined)
    : { ...objectOr(layout), [key]: mapElements(objectsIn(listIn(layout)), change) };
}

function mapLayouts(form: ModelForm, change: (element: JsonObject) => JsonObject): ModelForm {
  return { ...form, data: mapLayout(form.data, change), schema: mapLayout(form.schema, change) };
}

function modelForm(context: ReadContext, stored: Form): ModelForm {
  const row = stored.stored;
  const form = {
    name: inLanguage(row.name, 'en') ?? '',
    alias: [textAt(row, 'alias')].find(Boolean),
    type: textAt(row, 'type'),
    entity: textAt(row, 'entity', 'name'),
    isPublic: row.isPublic === true || undefined,
    ...context.codecs.forms.portable(stored),
  };
  return mapLayouts(form, withoutOwnFieldId);
}

/** Of several forms that are known alike, the oldest. */
export async function readModelForms(
  context: ReadContext,
): Promise<{ id: number; form: ModelForm }[]> {
  const all = (await readListing(context, await formListing(context)))
    .map((form) => ({ id: form.id, form: modelForm(context, form) }))
    .map((one) => ({ ...one, name: formKey(one.form) }));
  const twins = all.filter(({ name }, at) => all.findIndex((other) => other.name === name) < at);
  if (twins.length > 0)
    context.note(
      forAgent(
        'left_out',
        `Forms ${idRanges(twins.map(({ id }) => id))} are left out: each is known like an older one. Give them aliases.`,
      ),
    );
  return byName(all.filter((one) => !twins.includes(one)));
}

export async function readFormIds(context: ReadContext): Promise<Map<string, number>> {
  const forms = (await context.isVisible('Forms')) ? await readModelForms(context) : [];
  return new Map(forms.map(({ id, form }) => [formKey(form), id]));
}

/** The ids of elements are random, so they are no difference. */
export function formDifferences(
  from: ModelForm,
  to: ModelForm,
): { columns: string[]; lost: string[]; losesCode: boolean } {
  const [old, next] = [from, to].map((form): JsonObject => ({
    ...mapLayouts(form, (element) => omitKeys(asStored(element), ['id'])),
    isPublic: form.isPublic === true,
  }));
  const names = ({ data, schema }: ModelForm): string[] =>
    allElements([data, schema].flatMap((layout) => objectsIn(listIn(layout)))).map(nameOf);
  return {
    columns: entriesOf(next ?? {})
      .filter(([column, value]) => stringify(value) !== stringify(old?.[column]))
      .map(([column]) => column),
    lost: names(from).filter((name) => !names(to).includes(name)),
    losesCode: to.data !== undefined && codeIn(to.data) === '' && codeIn(from.data) !== '',
  };
}

/** Creates the form, or updates the one with this id. */
export async function* writeModelForm(
  context: PlanContext,
  form: ModelForm,
  id: number | undefined,
): Steps<void> {
  const schema = form.entity === undefined ? undefined : await context.schemas.of(form.entity);
  const values = {
    ...mapLayouts(form, asStored),
    isPublic: form.isPublic === true,
    entity: schema && { id: schema.id },
  };
  yield id === undefined
    ? { kind: 'insert', entity: 'Forms', rows: [values], returning: {} }
    : formUpdate(await readUnlockedForm(context, id), values);
}
