import { entityName, paging, recordId } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { slicePage } from '../../core/read/paging.js';
import { backupsFolder } from './backup-arguments.js';

export const recordHistory = defineOperation({
  name: 'record_history',
  summary:
    "Show how one record's values changed over time, newest first, from the backups and this machine's journal.",
  keywords:
    'previous old value earlier version who changed audit історія змін попереднє значення хто змінив',
  toolset: 'backup',
  effect: 'read',
  needs: ['disk'],
  example: { entity_name: 'Companies', record_id: 1 },
  input: { entity_name: entityName, record_id: recordId, folder: backupsFolder, ...paging(50) },
  async run({ entity_name: entity, record_id: id, folder, ...window }, context) {
    const { readHistory } = await import('./history/read-history.js');
    return slicePage(context, window, await readHistory(context, entity, id, folder));
  },
});
