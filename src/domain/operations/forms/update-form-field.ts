import * as z from 'zod';
import { invalidArgument } from '../../base/errors.js';
import { isJsonObject, mapValues, objectOr, patched, type JsonObject } from '../../base/json.js';
import { jsonObject, recordId, shortText } from '../../core/call/argument-types.js';
import type { PlanContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { languagesOf } from '../../core/read/titles.js';
import { changedTitle } from '../../core/write/fields/title-argument.js';
import { elementNamed, placedAt, replaced } from './edit-layout.js';
import { allElements, asStored, nameOf, withoutOwnFieldId } from './layout.js';
import { planFormChange } from './plan-form-change.js';
import { readEditableForm } from './stored-form.js';

/** A label in one language, or a position on one screen, leaves the others as they are. */
async function withStoredParts(
  context: PlanContext,
  old: JsonObject,
  props: JsonObject,
): Promise<JsonObject> {
  const label =
    typeof props.label === 'string' && props.label !== '' && isJsonObject(old.label)
      ? await changedTitle(context, languagesOf(old.label), props.label)
      : props.label;
  return mapValues({ ...props, label }, (value, prop) =>
    isJsonObject(value) && ['label', 'position', 'columns', 'rows'].includes(prop)
      ? patched(objectOr(old[prop]), value)
      : value,
  );
}

export const updateFormField = defineOperation({
  name: 'update_form_field',
  summary: 'Change, hide, move or remove one element of a form, at any depth.',
  toolset: 'forms',
  effect: 'change',
  gate: 'confirm',
  example: { form_id: 1, field_name: 'amount', props_json: '{"hidden":true}' },
  input: {
    form_id: recordId,
    field_name: shortText,
    props_json: jsonObject.optional().describe('Such as {"hidden":true}; null removes a prop'),
    after: shortText.optional().describe('Move it under this element'),
    container: shortText.optional().describe('Move it into this group or tab, or root'),
    remove: z.boolean().optional(),
  },
  async plan({ form_id, field_name, props_json: props, remove = false, ...spot }, context) {
    const moves = (spot.after ?? spot.container) !== undefined;
    if (remove === (moves || props !== undefined)) {
      throw invalidArgument(
        'The call must either remove the element or change it.',
        'Give remove alone, or any of props_json, after and container.',
      );
    }
    const form = await readEditableForm(context, form_id);
    const old = elementNamed(form.elements, field_name);
    if (allElements([old]).some((own) => [spot.after, spot.container].includes(nameOf(own)))) {
      throw invalidArgument(
        `${field_name} cannot move into or after itself.`,
        'Name another element.',
      );
    }
    const patch = await withStoredParts(context, old, props ?? {});
    const element = asStored(patched(withoutOwnFieldId(old), patch));
    const rest = replaced(form.elements, old, ...(remove || moves ? [] : [element]));
    return planFormChange(context, form, {
      layout: { elements: moves ? placedAt(rest, form.columns, element, spot) : rest },
    });
  },
});
