import type { CallContext } from '../../../core/call/call-context.js';
import { newBackupId } from '../../../platform/backup-ids.js';
import type { Gap, Manifest } from '../../snapshots/backup-format.js';
import { locationOf, ownBackups } from '../../snapshots/find-backup.js';
import { summaryOf, type BackupSummary } from '../backup-summary.js';
import { LiveTenant } from '../live-tenant.js';
import { BackupRun } from './backup-run.js';
import { chosenEntities } from './chosen-entities.js';
import { prune } from './prune.js';

export interface SaveRequest {
  entity_names?: string[] | undefined;
  output_path?: string | undefined;
  skip_files?: boolean | undefined;
  keep?: number | undefined;
}

type Said = Pick<Gap, 'what' | 'reason'>[];

export type SavedBackup = BackupSummary &
  Pick<Manifest, 'window'> & {
    files_fetched: number;
    read_again: number;
    unread: Said;
    left_out: Said;
    pruned?: string[];
  };

const said = (gaps: Gap[]): Said => gaps.map(({ what, reason }) => ({ what, reason }));

export async function saveBackup(context: CallContext, request: SaveRequest): Promise<SavedBackup> {
  const location = await locationOf(context, request.output_path);
  const names = request.entity_names && [...new Set(request.entity_names)].sort();
  const tenant = await LiveTenant.open(context);
  const chosen = await chosenEntities(tenant, names);
  const [id, earlier] = [newBackupId(context.clock.now()), await ownBackups(context, location)];
  const draft = await context.backups.begin(location, id);
  const skipsFiles = request.skip_files === true;
  const run = new BackupRun(tenant, draft, { id, names, skipsFiles, earlier });
  let manifest: Manifest, path: string;
  try {
    manifest = await run.save(chosen);
    path = await draft.publish();
  } catch (error) {
    await draft.discard();
    throw error;
  }
  if (manifest.unread.length > 0) context.markIncomplete();
  const { keep } = request;
  return {
    ...summaryOf(manifest, path),
    files_fetched: run.files.fetched,
    read_again: manifest.tables.reduce((sum, table) => sum + table.read_again, 0),
    window: manifest.window,
    unread: said(manifest.unread),
    left_out: said(manifest.left_out),
    ...(keep !== undefined && { pruned: await prune(context, manifest, earlier, keep) }),
  };
}
