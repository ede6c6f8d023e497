import { objectsIn } from '../../base/json.js';
import { forAgent } from '../../base/notices.js';
import { jsonValue, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { existingField } from '../../core/write/fields/builder-checks.js';
import { assertSound } from './assert-sound.js';
import { DRAFT_IS_ASSUMED, wrapped } from './draft-layout.js';
import { entityOfForm } from './form-entity.js';
import { keepingUnknown, listIn } from './layout.js';
import { elementChanges } from './plan-form-change.js';
import { formUpdate, readUnlockedForm } from './stored-form.js';

export const writeFormDraft = defineOperation({
  name: 'write_form_draft',
  summary:
    "Save a layout in a 2.0 form's schema column, if it passes validate_form_schema. It never publishes.",
  toolset: 'forms',
  effect: 'change',
  example: {
    form_id: 3,
    schema_json:
      '[{"id":"a","name":"name","type":"text","label":"Name","position":{"lg":{"x":1,"y":1}}}]',
  },
  input: { form_id: recordId, schema_json: jsonValue.describe('Every element of the form') },
  async plan({ form_id, schema_json: given }, context) {
    await assertSound(context, { elements: given });
    const form = await readUnlockedForm(context, form_id);
    await existingField(context, 'Forms', 'schema');
    const before = objectsIn(listIn(form.draft));
    const elements = keepingUnknown(before, objectsIn(listIn(given)));
    const schema = wrapped(elements, form.draft, given);
    // The stored wrapper may set a narrower grid than the given list was checked against.
    await assertSound(context, { elements: schema }, { elements: given });
    const entity = await entityOfForm(context, { ...form, type: form.stored.type });
    // Its structure has passed, so only how it fits the entity is left to judge.
    if (entity)
      await assertSound(context, { elements: schema, entity }, { elements: form.draft ?? [] });
    const changes = elementChanges(before, elements);
    return {
      target: form.target,
      async *steps() {
        yield formUpdate(form, context.codecs.forms.row({ draft: schema }, form));
        context.note(forAgent('assumed', DRAFT_IS_ASSUMED));
        return { id: form_id, name: form.name, ...changes };
      },
    };
  },
});
