import * as z from 'zod';
import { flag, localPath } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { refusal } from '../../core/settings/policy.js';
import { backupEntities } from './backup-arguments.js';

export const createBackup = defineOperation({
  name: 'create_backup',
  summary:
    'Back up the tenant, or some entities, on this machine: schema, records, comments, pages and files.',
  keywords:
    'full whole complete backup attachments snapshot dump archive save everything резервна копія бекап знімок зберегти все',
  toolset: 'backup',
  effect: 'read',
  changesMachine: true,
  needs: ['disk'],
  positional: ['entity_names'],
  example: { entity_names: 'Companies' },
  input: {
    entity_names: backupEntities.describe('Only these, with their parts; all by default'),
    output_path: localPath.optional().describe('A folder of backups; in SUPPA_MCP_HOME by default'),
    skip_files: flag("Leave out attachments' content"),
    keep: z.int().positive().optional().describe('For the command: remove all but the newest N'),
  },
  async run(args, context) {
    // An agent that was talked into it could remove the very backups that guard against it.
    if (args.keep !== undefined && context.shell === 'mcp')
      throw refusal('keep removes backups, so only the command takes it.', 'Leave keep out.');
    return (await import('./save/save-backup.js')).saveBackup(context, args);
  },
});
