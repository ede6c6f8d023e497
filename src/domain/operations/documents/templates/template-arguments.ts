import { entityName, recordIds, someText } from '../../../core/call/argument-types.js';

export const templateInput = {
  template: someText.max(2000).describe("A DOCX or XLSX file's path, or its id as an attachment"),
  entity_name: entityName,
  record_ids: recordIds,
};

export const TEMPLATE_KEYWORDS =
  'invoice act contract generate print word excel mail merge placeholder рахунок акт договір шаблон сформувати заповнити друк';

export const TEMPLATE_SYNTAX =
  'It has {title}, {company.name}, {amount | words:uk}, and {#items}…{/items} around a row.';
