import { entityName, recordIds, shortText, someText } from '../../../core/call/argument-types.js';

export const templateInput = {
  template: someText.max(2000).describe("A path, or an attachment's id"),
  entity_name: entityName,
  record_ids: recordIds,
  file_name: shortText.optional().describe('Such as Invoice {code}'),
};

export const TEMPLATE_KEYWORDS =
  'invoice act contract generate print word excel mail merge placeholder рахунок акт договір шаблон сформувати заповнити друк';

export const TEMPLATE_SYNTAX =
  'It has {title}, {company.name}, {amount | words:uk}, and {#items}…{/items} around a row.';
