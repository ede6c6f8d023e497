import { entriesOf } from '../json.js';
import { entityName, paging } from '../operation/argument-types.js';
import { defineOperation } from '../operation/define-operation.js';
import { where } from '../query/filters.js';
import { listRows } from '../query/read-rows.js';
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
