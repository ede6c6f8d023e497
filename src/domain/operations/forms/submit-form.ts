import { invalidArgument, SuppaError } from '../../base/errors.js';
import { entriesOf, objectsIn, type Json, type JsonObject } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { jsonObject, recordId } from '../../core/call/argument-types.js';
import type { ReadContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { answering, type Plan } from '../../core/call/plan.js';
import { findEnumValue } from '../../core/read/enum-values.js';
import { relatedId } from '../../core/read/related-records.js';
import { planCreate } from '../../core/write/plan-create.js';
import { partNamed } from '../../core/write/tabular-rows.js';
import { isEnum, isFarSide, isToOne } from '../../platform/field-kinds.js';
import type { Row } from '../../ports/records-api.js';
import type { Blank } from './form-values.js';
import { childrenOf, listIn, nameOf } from './layout.js';
import { readForm } from './stored-form.js';

/** A condition holds a relation's id or an enum's value, while a caller may give a title. */
async function asConditionsSee(
  context: ReadContext,
  entity: string,
  values: JsonObject,
): Promise<JsonObject> {
  const entries = entriesOf(values).map(async ([name, given]): Promise<[string, Json]> => {
    const field = await context.schemas.field(entity, name);
    if (!field || !isToOne(field) || given === null) return [name, given];
    return [
      name,
      isEnum(field)
        ? await findEnumValue(context, field.subType ?? '', given, name)
        : await relatedId(context, field, given),
    ];
  });
  return Object.fromEntries(await Promise.all(entries));
}

const namesIn = (elements: JsonObject[]): string[] =>
  elements.flatMap((element) => [nameOf(element), ...namesIn(childrenOf(element))]);

/** Tabular rows answer to the form's table for their part. A form with no such table has no say in them. */
async function underFormNames(
  context: ReadContext,
  entity: string,
  elements: JsonObject[],
  values: JsonObject,
): Promise<JsonObject> {
  const { fields } = await context.schemas.of(entity);
  const onForm = namesIn(elements);
  const entries = entriesOf(values).map(async (entry): Promise<[string, Json][]> => {
    const part = await partNamed(context, entity, entry);
    if (part === undefined) return [entry];
    const lists = fields.filter((field) => isFarSide(field) && field.relationTarget === part);
    const names = [entry[0], part, ...lists.map(({ name }) => name)];
    const table = names.find((name) => onForm.includes(name));
    return table === undefined ? [] : [[table, entry[1]]];
  });
  return Object.fromEntries((await Promise.all(entries)).flat());
}

export const submitForm = defineOperation({
  name: 'submit_form',
  summary:
    'Fill in a form: check its rules and create its record. With no values, list what to fill.',
  toolset: 'forms',
  effect: 'create',
  structural: false,
  example: { form_id: 1, values_json: '{"title":"Sample"}' },
  input: { form_id: recordId, values_json: jsonObject.optional() },
  async plan({ form_id, values_json: values }, context): Promise<Plan<Row | Blank[]>> {
    const [form, { blankOf, openInputs, ruleFaults }] = await Promise.all([
      readForm(context, form_id),
      import('./form-values.js'),
    ]);
    const elements = form.elements.length > 0 ? form.elements : objectsIn(listIn(form.draft));
    if (form.entity === undefined || openInputs(elements).length === 0) {
      throw new SuppaError(
        'conflict',
        `Form ${form_id} has no entity, or nothing to fill.`,
        'list_forms shows the others.',
      );
    }
    if (!values) {
      context.note(
        forAgent('not_applied', 'Nothing was created. Call again with these in values_json.'),
      );
      return answering(
        form.target,
        openInputs(elements).map((element) => blankOf(element, context.language)),
      );
    }
    const filled = await underFormNames(context, form.entity, elements, values);
    const seen = await asConditionsSee(context, form.entity, filled);
    const faults = ruleFaults(context, elements, filled, seen);
    if (faults.length > 0)
      throw invalidArgument(
        faults.join(' '),
        'Call submit_form with no values to see what to fill.',
      );
    return planCreate(context, { entity: form.entity, values });
  },
});
