import { entityName, paging } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { listingPage } from '../../core/read/read-listing.js';
import { formType } from './stored-form.js';

export const listForms = defineOperation({
  name: 'list_forms',
  summary: 'List forms, list views (listForm) and dashboards.',
  toolset: 'forms',
  effect: 'read',
  example: {},
  input: { entity_name: entityName.optional(), form_type: formType.optional(), ...paging(50) },
  async run({ entity_name: entity, form_type: type, ...window }, context) {
    // For its refusal: an empty list would say that a hidden entity has no forms.
    if (entity !== undefined && !(await context.isVisible(entity)))
      await context.schemas.of(entity);
    return listingPage(context, context.codecs.forms.summaries({ entity, type }), window);
  },
});
