import { readPage } from '../../core/read/paging.js';
import { hasCode, messageOf, SuppaError } from '../../base/errors.js';
import { forAgent } from '../../base/notices.js';
import { paging } from '../../core/call/argument-types.js';
import type { CallContext } from '../../core/call/call-context.js';
import { defineOperation } from '../../core/call/define-operation.js';
import type { Listed } from '../snapshots/find-backup.js';
import { backupsFolder } from './backup-arguments.js';
import { summaryOf, type BackupSummary } from './backup-summary.js';

type Line = (BackupSummary & { tenant: string }) | { id: string; path: string; problem: string };

/** Nothing, for a backup of a tenant that the caller may not reach. */
async function lineOf(context: CallContext, { id, folder, manifest }: Listed): Promise<Line[]> {
  const { path } = folder;
  if (manifest instanceof SuppaError) return [{ id, path, problem: manifest.message }];
  const { Backup } = await import('../snapshots/backup.js');
  try {
    const backup = await Backup.open(context, { folder, manifest });
    const isVisible = (name: string): boolean =>
      backup.shapes.some(({ entity }) => entity === name);
    const visible = {
      ...manifest,
      entity_names: manifest.entity_names?.filter(isVisible) ?? null,
      tables: manifest.tables.filter(({ entity }) => isVisible(entity)),
    };
    return [{ ...summaryOf(visible, path), tenant: backup.context.tenant.alias }];
  } catch (error) {
    return hasCode(error, 'refused_by_policy') ? [] : [{ id, path, problem: messageOf(error) }];
  }
}

export const listBackups = defineOperation({
  name: 'list_backups',
  summary: 'List the backups on this machine, the newest first.',
  keywords: 'snapshots резервні копії бекапи',
  toolset: 'backup',
  effect: 'local',
  needs: ['disk'],
  example: {},
  input: { folder: backupsFolder, ...paging() },
  async run({ folder, ...window }, context) {
    const { backupsIn, locationOf } = await import('../snapshots/find-backup.js');
    const named = await locationOf(context, folder);
    const locations = folder === undefined ? await context.backups.locations() : [named];
    return readPage(context, window, async ({ limit, offset }) => {
      const lines: Line[] = [];
      for (const listed of await backupsIn(context, locations))
        if (lines.push(...(await lineOf(context, listed))) >= offset + limit) break;
      if (lines.length === 0)
        context.note(forAgent('empty', 'There is no backup here. create_backup makes one.'));
      return lines.slice(offset);
    });
  },
});
