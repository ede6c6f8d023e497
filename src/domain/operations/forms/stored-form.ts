import * as z from 'zod';
import { invalidArgument, SuppaError, unlessRefused } from '../../base/errors.js';
import { isJsonObject, mapValues, type JsonObject } from '../../base/json.js';
import { quote } from '../../base/text/quote.js';
import { jsonObject, jsonValue, shortText } from '../../core/call/argument-types.js';
import type { PlanContext, ReadContext } from '../../core/call/call-context.js';
import type { Step, Target } from '../../core/call/plan.js';
import { currentUser } from '../../core/read/current-user.js';
import { listedItem } from '../../core/read/read-listing.js';
import { findRow } from '../../core/read/read-rows.js';
import { inLanguage } from '../../core/read/titles.js';
import { FORMS } from '../../platform/entity-names.js';
import { where } from '../../platform/filters.js';
import type { Form } from '../../ports/forms.js';
import type { Listing } from '../../ports/listing.js';
import { columnsIn, gridOf, listIn, MOST_COLUMNS, widthOf } from './layout.js';

const FORM_TYPES = ['elementForm', 'listForm', 'customForm', 'dashboard', 'webform'] as const;

export const formType = z.enum(FORM_TYPES);
export const gridColumns = z.int().min(1).max(MOST_COLUMNS);
export const fieldNames = z
  .array(shortText)
  .min(1)
  .max(500)
  .optional()
  .describe("By default the tenant's own fields");

export const elementsArgument = jsonValue
  .transform(listIn)
  .pipe(z.array(jsonObject, 'must be a list of elements').max(2000))
  .describe('Elements; missing ids and positions are filled in');

export interface StoredForm extends Form {
  target: Target;
  columns: number;
  /** `elements` are those of a 2.0 form's schema column, and are written back there. */
  isDraft?: boolean;
}

export async function formListing(context: ReadContext): Promise<Listing<Form>> {
  return context.codecs.forms.forms(await context.schemas.of(FORMS));
}

export async function readForm(context: ReadContext, id: number): Promise<StoredForm> {
  const form = await listedItem(context, await formListing(context), id);
  const target = { entity: FORMS, id, title: inLanguage(form.name, context.language) ?? null };
  return { ...form, target, columns: columnsIn(form.settings) ?? MOST_COLUMNS };
}

export async function readUnlockedForm(context: PlanContext, id: number): Promise<StoredForm> {
  await context.claim(FORMS, [id]);
  const form = await readForm(context, id);
  const { editor } = form;
  if (!editor || editor.id === (await unlessRefused(currentUser(context)))?.id) return form;
  const name = editor.name ?? `user ${editor.id}`;
  throw new SuppaError(
    'conflict',
    `Form ${id} is being edited by ${name}. Nothing was written.`,
    'Ask them to close it, then call again.',
  );
}

/** A form whose elements can be edited one by one, in whichever column it keeps them. */
export async function readEditableForm(context: PlanContext, id: number): Promise<StoredForm> {
  const form = await readUnlockedForm(context, id);
  const list = listIn(form.draft);
  if (
    form.isWhole ||
    form.elements.length > 0 ||
    !Array.isArray(list) ||
    !list.every(isJsonObject)
  ) {
    assertLaidOutInData(form);
    return form;
  }
  return { ...form, elements: list, columns: gridOf(form.draft) ?? widthOf(list), isDraft: true };
}

/** A schema file knows a form by its alias. `id` is that of the form. */
export async function whyAliasTaken(
  context: ReadContext,
  alias: string | undefined,
  id?: number,
): Promise<string | undefined> {
  if (alias === undefined) return undefined;
  const filters = [
    where('alias', '=', alias),
    ...(id === undefined ? [] : [where('id', '!=', id)]),
  ];
  const twin = await findRow(context, FORMS, { filters, defaults: {} });
  return twin && `Form ${twin.id} has the alias ${quote(alias)} already.`;
}

export function assertLaidOutInData({ id, isWhole }: Form): void {
  if (isWhole) return;
  throw new SuppaError(
    'conflict',
    `Form ${id} keeps no list of elements in its data column.`,
    'Read it with get_form. write_form_draft edits the schema column.',
  );
}

export function assertGridSize(settings: JsonObject | undefined): void {
  if (gridColumns.nullish().safeParse(settings?.columnsNumber).success) return;
  throw invalidArgument(
    `columnsNumber must be a whole number from 1 to ${MOST_COLUMNS}.`,
    'Correct settings_json.',
  );
}

export function formUpdate({ stored: row }: Form, values: JsonObject): Step {
  return {
    kind: 'update',
    entity: 'Forms',
    id: row.id,
    values,
    before: mapValues(values, (_value, column) => row[column] ?? null),
  };
}
