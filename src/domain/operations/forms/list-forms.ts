import { entriesOf } from '../../base/json.js';
import { entityName, paging } from '../../core/operation/argument-types.js';
import { defineOperation } from '../../core/operation/define-operation.js';
import { listRows } from '../../core/read/read-rows.js';
import { where } from '../../platform/filters.js';
import { FORM_SUMMARY, formType } from './stored-form.js';

export const listForms = defineOperation({
  name: 'list_forms',
  summary: 'List forms, list views (listForm) and dashboards.',
  toolset: 'forms',
  effect: 'read',
  input: { entity_name: entityName.optional(), form_type: formType.optional(), ...paging(50) },
  run({ entity_name, form_type, ...window }, context) {
    const filters = entriesOf({ 'entity.name': entity_name, type: form_type }).map(
      ([field, value]) => where(field, '=', value),
    );
    return listRows(context, 'Forms', { filters, defaults: FORM_SUMMARY }, window);
  },
});
