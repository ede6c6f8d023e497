import { SuppaError, toSuppaError } from '../../base/errors.js';
import { forAgent, forPerson } from '../../base/notices.js';
import { isSameName } from '../../base/text/names.js';
import { listSome } from '../../base/text/quote.js';
import type { CallContext } from '../../core/call/call-context.js';
import { refusal } from '../../core/settings/policy.js';
import { isBackupId } from '../../platform/backup-ids.js';
import type { BackupFolder } from '../../ports/backups.js';
import { readManifest, type Manifest } from './backup-format.js';
import { Backup, type StoredBackup } from './backup.js';

const noBackup = (message: string): SuppaError =>
  new SuppaError(
    'not_found',
    message,
    'list_backups shows the backups, and create_backup makes one.',
  );

export type Listed = { id: string; folder: BackupFolder; manifest: Manifest | SuppaError };

/** A shared server's backups would be its operator's, and not the caller's. */
function assertHasDisk({ disk }: CallContext): void {
  if (disk.isAbsent) throw refusal('A server that runs with --http has no backups.');
}

/** The folder of backups that a caller names, or else the current tenant's own. */
export function locationOf(context: CallContext, path: string | undefined): Promise<string> {
  assertHasDisk(context);
  return path === undefined
    ? context.backups.locationOf(context.tenant.origin)
    : context.disk.folder(path, { mayBeNew: true });
}

const timeOf = ({ manifest }: Listed): string =>
  manifest instanceof SuppaError ? '' : manifest.window.finished;

/** The newest first. One that cannot be read has the failure in place of its manifest. */
export async function backupsIn(context: CallContext, locations: string[]): Promise<Listed[]> {
  const listed: Listed[] = [];
  for (const location of locations)
    for (const [id, folder] of await context.backups.foldersIn(location))
      listed.push({ id, folder, manifest: await readManifest(folder).catch(toSuppaError) });
  const keyOf = (one: Listed): string => `${one.id.slice(0, 15)} ${timeOf(one)} ${one.id}`;
  return listed.sort((a, b) => (keyOf(a) < keyOf(b) ? 1 : -1));
}

/** Those of the current tenant that can be read, the newest first. */
export async function ownBackups(context: CallContext, location: string): Promise<StoredBackup[]> {
  return (await backupsIn(context, [location])).flatMap(({ folder, manifest }) =>
    manifest instanceof SuppaError || manifest.tenant !== context.tenant.origin
      ? []
      : { folder, manifest },
  );
}

/** A damaged one is not passed over, since an older one would then pass for the latest. */
async function latestIn(context: CallContext, location: string): Promise<BackupFolder> {
  const all = await backupsIn(context, [location]);
  const tenants = new Set(
    all.flatMap(({ manifest }) => (manifest instanceof SuppaError ? [] : manifest.tenant)),
  );
  const latest = all.find(
    ({ manifest }) =>
      manifest instanceof SuppaError ||
      manifest.tenant === context.tenant.origin ||
      tenants.size === 1,
  );
  if (latest) return latest.folder;
  throw noBackup(`${location} has no backup of ${context.tenant.alias}.`);
}

async function folderNamed(context: CallContext, name: string): Promise<BackupFolder> {
  const { backups, disk } = context;
  if (isSameName(name, 'latest')) return latestIn(context, await locationOf(context, undefined));
  if (isBackupId(name)) {
    for (const location of await backups.locations()) {
      const folder = (await backups.foldersIn(location)).get(name);
      if (folder) return folder;
    }
    throw noBackup(`SUPPA_MCP_HOME has no backup ${name}. One that is elsewhere goes by its path.`);
  }
  const folder = await backups.folderAt(
    await disk.folder(name.replace(/manifest\.json(?="?$)/, '')),
  );
  const isLocation = (await backups.foldersIn(folder.path)).size > 0;
  return isLocation ? latestIn(context, folder.path) : folder;
}

/** By its id, its path, the path of a folder of backups, or `latest`. */
export async function openBackup(context: CallContext, name: string): Promise<Backup> {
  assertHasDisk(context);
  const folder = await folderNamed(context, name.trim());
  return Backup.open(context, { folder, manifest: await readManifest(folder) });
}

/** An answer from a backup that lacks something must not pass for the whole past. */
export async function noteGaps(context: CallContext, backup: Backup): Promise<void> {
  const gaps: string[] = [];
  if (backup.stored.manifest.entity_names) {
    const held = listSome(
      backup.shapes.flatMap(({ entity, owner }) => (owner === undefined ? entity : [])),
    );
    context.note(
      forPerson(
        'left_out',
        `The backup ${backup.id} holds only ${held}, so it says nothing of other entities. list_backups shows the others.`,
        `Резервна копія ${backup.id} містить лише ${held} і нічого не каже про інші сутності.`,
      ),
    );
  }
  for (const { entity, what } of backup.stored.manifest.unread)
    if (entity === undefined || (await backup.context.isVisible(entity))) gaps.push(what);
  if (gaps.length > 0)
    context.note(forAgent('left_out', `The backup ${backup.id} lacks: ${listSome(gaps)}.`));
}
