import * as z from 'zod';
import { flag, shortText } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { backupArgument } from '../snapshots/backup-argument.js';
import { scopeArguments } from './backup-arguments.js';

export const restoreBackup = defineOperation({
  name: 'restore_backup',
  summary:
    'Put records back as a backup has them: all, some entities, some records or some fields. On another tenant it applies the schema first.',
  keywords:
    'recover roll back revert damage yesterday відновити повернути резервна копія бекап відкотити',
  toolset: 'backup',
  effect: 'change',
  gate: 'confirm',
  needs: ['disk'],
  positional: ['backup', 'entity_names'],
  example: { backup: 'latest', entity_names: 'Companies' },
  input: {
    backup: backupArgument,
    ...scopeArguments,
    fields: z.array(shortText).min(1).max(500).optional().describe('Only these, of one entity'),
    remove_added: flag('Also delete the records that were added since'),
  },
  plan: async (args, context) =>
    (await import('./restore/plan-restore.js')).planRestore(context, args),
});
