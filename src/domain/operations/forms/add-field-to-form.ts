import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { entriesOf, patched, type JsonObject } from '../../base/json.js';
import { forPerson } from '../../base/notices.js';
import { jsonObject, recordId, shortText } from '../../core/call/argument-types.js';
import type { PlanContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { existingField } from '../../core/write/fields/builder-checks.js';
import { newTitle, titleArgument } from '../../core/write/fields/title-argument.js';
import { placedAt } from './edit-layout.js';
import { isKnownProp, kindOf } from './element-types.js';
import { elementFor } from './generate.js';
import { asStored } from './layout.js';
import { planFormChange } from './plan-form-change.js';
import { readEditableForm } from './stored-form.js';

async function startingPoint(
  context: PlanContext,
  entity: string | undefined,
  name: string,
  type: string | undefined,
): Promise<JsonObject> {
  const free = { name, type: type ?? 'text' };
  const isField =
    entity !== undefined &&
    (type === undefined || (await context.schemas.field(entity, name)) !== undefined);
  if (!isField) return kindOf(free) === 'container' ? { ...free, schema: [] } : free;
  const element = await elementFor(context, await existingField(context, entity, name));
  if (type === undefined || type === element.type) return element;
  return Object.fromEntries(
    entriesOf({ ...element, type }).filter(([prop]) => isKnownProp(free, prop)),
  );
}

export const addFieldToForm = defineOperation({
  name: 'add_field_to_form',
  summary:
    "Add an element at the end of a form. For a field of the form's entity, its type and rules are worked out.",
  toolset: 'forms',
  effect: 'change',
  gate: 'confirm',
  example: { form_id: 1, field_name: 'owner' },
  input: {
    form_id: recordId,
    field_name: shortText,
    field_type: shortText.optional().describe('An element type'),
    label: titleArgument.optional(),
    required: z.boolean().optional(),
    extra_json: jsonObject.optional().describe('More props'),
    container: shortText.optional().describe('A group or a tab'),
  },
  async plan(
    { form_id, field_name: name, field_type: type, label, required, extra_json = {}, container },
    context,
  ) {
    const form = await readEditableForm(context, form_id);
    const base = await startingPoint(context, form.entity, name, type);
    const rules = [base.rules ?? []]
      .flat()
      .filter((rule) => required === undefined || rule !== 'required');
    const element = patched(base, {
      label: label === undefined && base.label ? undefined : await newTitle(context, label ?? name),
      rules: required ? ['required', ...rules] : rules,
      ...extra_json,
    });
    if (extra_json.position !== undefined) {
      throw invalidArgument(
        'A new element goes at the end, so it takes no position.',
        'Add it, then move it with update_form_field.',
      );
    }
    const elements = placedAt(
      form.elements,
      form.columns,
      asStored({ id: crypto.randomUUID(), ...element }),
      { container },
    );
    // Only an element that was made from a field has its fieldId by now.
    const addsOwnInput = base.fieldId === undefined && kindOf(base) === 'input';
    if (addsOwnInput && form.entity !== undefined)
      context.note(
        forPerson(
          'risk',
          `${form.entity} has no field ${name}, so this input is not stored.`,
          `У ${form.entity} немає поля ${name}, тож введене тут не зберігатиметься.`,
        ),
      );
    return planFormChange(context, form, {
      addsOwnInput,
      layout: { elements },
    });
  },
});
