import { localPath, overwrite, paging } from '../../core/call/argument-types.js';
import { defineOperation } from '../../core/call/define-operation.js';
import { backupArgument } from '../snapshots/backup-argument.js';
import { scopeArguments } from './backup-arguments.js';

export const compareBackup = defineOperation({
  name: 'compare_backup',
  summary:
    'Show what was added, deleted and changed since a backup, or between two: counts, the schema, then rows by field.',
  keywords: 'diff what changed damaged since yesterday порівняти що змінилося резервна копія бекап',
  toolset: 'backup',
  effect: 'read',
  changesMachine: true,
  needs: ['disk'],
  positional: ['backup', 'to'],
  example: { backup: 'latest' },
  input: {
    backup: backupArgument,
    to: backupArgument.optional().describe('A second backup; the tenant as it is now by default'),
    ...scopeArguments,
    ...paging(50),
    output_path: localPath
      .regex(/\.xlsx"?$/i, 'must end in .xlsx')
      .optional()
      .describe('Saves every difference as an .xlsx workbook'),
    overwrite,
  },
  run: async (args, context) =>
    (await import('./compare/report-comparison.js')).reportComparison(context, args),
});
