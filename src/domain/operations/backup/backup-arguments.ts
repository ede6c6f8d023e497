import * as z from 'zod';
import { entityName, localPath, recordIds } from '../../core/call/argument-types.js';

export const backupEntities = z.array(entityName).min(1).max(1000).optional();

export const backupsFolder = localPath
  .optional()
  .describe('A folder of backups; those in SUPPA_MCP_HOME by default');

/** Which part of a backup a call is about. */
export const scopeArguments = {
  entity_names: backupEntities.describe('Only these, with their rows, comments and pages'),
  record_ids: recordIds
    .optional()
    .describe('Only these, of one entity, by their ids in the backup'),
};
